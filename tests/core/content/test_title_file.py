import pytest

from profiling.core.content.title_file import NO_TITLE, NOT_LIVE, read_titles
from profiling.core.errors import InputError


def pairs(text, encoding="utf-8"):
    return [(row.url, row.title) for row in read_titles(text.encode(encoding)).rows]


@pytest.mark.parametrize(
    "text",
    [
        'url,title\n/tea,"Thé, vert"\n/cups,Cups\n',
        "\ufeffsep=;\r\nTitle;URL\r\nThé, vert;/tea\r\n;\r\nCups;/cups",
        "/tea\tThé, vert\n/cups\tCups\n",
        "Sivu;Otsikko\n/tea;Thé, vert\n/cups;Cups\n",
        '# All pages\n\nPage path and screen class,Page title,Views\n/tea,"Thé, vert",9\n'
        "/cups,Cups,2\n/cups,(not set),1\n,,12\n",
        'ID,post_title,Text,Permalink\n1,"Th&eacute;,\n vert","<p>\n/a,b</p>",/tea\n2,Cups,,/cups',
        ' URL , Page Title \n /tea , "Thé, vert"\n URL , Page Title \n/cups,Cups,,\n',
    ],
)
def test_a_file_is_read_however_it_was_saved(text):
    assert pairs(text) == [("/tea", "Thé, vert"), ("/cups", "Cups")]


def test_a_spreadsheets_unicode_text_is_read():
    assert pairs("URL\tTitle\r\n/tea\tThé\r\n", "utf-16") == [("/tea", "Thé")]


def test_a_crawlers_errors_and_untitled_files_are_counted_but_not_used():
    file = read_titles(
        b"Address,Status Code,Status,Title 1,Title 1 Length,H1-1\n"
        b"https://a.test/,200,OK,Home,4,Welcome\n"
        b"https://a.test/old,404,Not Found,Page not found,14,Oops\n"
        b"https://a.test/a.png,200,OK,,0,\n"
    )
    assert file.rows == [(2, "https://a.test/", "Home")]
    assert file.skipped == {NOT_LIVE: 1, NO_TITLE: 1}
    assert file.headings == ("Address", "Title 1")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "were not found"),
        (b"a,b,c\n/tea,Tea,Green\n", "were not found"),
        (b"Address,Type\n/tea,1,text/html; charset=UTF-8\n", "were not found"),
        (b"url,title\n", "No row has both"),
        ("url,title\n/tea,Thé\n".encode("cp1252"), "CSV UTF-8"),
        (b"PK\x03\x04\x14\x00\x06", "CSV UTF-8"),
        (b"url,title\n/tea,Tea, green\n", "Line 2 has more cells"),
        (b'url,title\n/tea,"Tea\n/cups,Cups\n', "Line 2 opens a quotation mark"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_titles(data)
