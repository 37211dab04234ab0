"""Are the page views that WebMine finds the pages that people opened?

Chromium clicks through two real sites behind nginx while crawlers fetch them, all on loopback.

    next_site.py, plain_site.py   build and serve the sources in sites/, with pictures.py
    nginx.py                      the server and its two logs
    visitors.py                   addresses and agents, for people.py and crawlers.py
    recording.py                  runs them all, and keeps the logs and the truth (truth.py)
    traces.py                     what each click left in the log, judged without WebMine
    scoring.py                    WebMine's page views against the truth
"""
