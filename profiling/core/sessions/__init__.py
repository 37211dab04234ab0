"""From requests to page views, with robots set aside, to sessions.

`reading.read_logs` goes through these steps for files, and `services/intake` for a site:

    lines      requests without addresses (`hashing`), with what each asks for (`targets`, `agents`)
    gathering  the lines of a few `days` together, each once
    judging    each line's `outcomes`: a page view, or why not (`visitors`, `habits`, `robots`)
    sifting    the little that is kept of those days, with the `evidence` for the next step
    verdicts   what holds for the whole site, such as which `parameters` name `pages`
    cutting    page views into sessions, which are `stored` in columns

`table.Sessions` is what every miner takes. `rules` are the admin's choices, a `receipt` says where
each line went, and `freezing` makes lines fit to keep once their addresses must go.
"""
