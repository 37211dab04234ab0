"""What a site's pages say of themselves, which no log tells: their titles and links.

title_file  reading a CSV of URLs and titles
matching    which of the site's pages a written URL means
markup      a page's title, links, `noindex` and sign-in form
choosing    which pages are safe to fetch
fetching    fetching them politely, with one of the `outcomes`
"""
