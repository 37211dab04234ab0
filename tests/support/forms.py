"""Sending a page's form as a browser does: with the page's own token, which is checked."""

import copy
import html
import re

from django.test import Client

TOKEN = re.compile(r'name="csrfmiddlewaretoken" value="(\w+)"')
SECRET = re.compile(r'id="secret">([^<]+)<')


def browser_of(user=None):
    browser = Client(enforce_csrf_checks=True)
    if user:
        browser.force_login(user)
    return browser


def filled_in(browser, page, **values):
    return {"csrfmiddlewaretoken": TOKEN.search(browser.get(page).text)[1], **values}


def hidden(page):
    """The fields that a page's form sends if nothing is ticked."""
    found = re.findall(r'<input type="hidden" name="(\w+)"(?: value="([^"]*)")?', page)
    return {name: html.unescape(value) for name, value in found}


def send_twice(browser, address, form, reads_first):
    """The page after the second. A browser drops the first answer if it comes after the click."""
    cookies = copy.deepcopy(browser.cookies)
    assert browser.post(address, form, follow=True).redirect_chain
    if not reads_first:
        browser.cookies = cookies
    return browser.post(address, form, follow=True)


def announced(page):
    return [str(message) for message in page.context["messages"]]
