"""The small log that the pages of uploads, rules and robots are tried on."""

from tests.support.logs import line, lines

CRAWLER = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
LOG = lines(3) + line("/", 9, "192.0.2.9", CRAWLER) + b"198.51.100.7 <script>broke</script>\n"


def page_views(site, run_jobs):
    run_jobs("ingest", "rebuild", "delete_upload")
    return sum(day.page_views for day in site.days.all())
