"""The page in a browser tab, with names for its parts."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from harness import PATIENCE


class Tab:
    def __init__(self, context, url, session=None):
        context.set_default_timeout(PATIENCE * 1000)
        self.faults = []
        self.page = page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._note_policy_violation)
        page.on("request", lambda request: self._note_request(request.url, url))
        self.prompt = page.get_by_role("textbox", name="Message")
        self.transcript = page.get_by_role("log")
        self.dialog = page.get_by_role("dialog")
        self.toasts = page.get_by_role("status")
        self.sessions = page.get_by_role("navigation", name="Sessions")
        self.rail = page.locator(".rail")
        self.keyboard = page.keyboard
        page.goto(f"{url}?session={session}" if session else url)
        self.wait_until_attached()

    @property
    def session_id(self):
        return parse_qs(urlsplit(self.page.evaluate("location.href")).query)["session"][0]

    def wait_until_attached(self):
        expect(self.page).to_have_title(re.compile("· taud"))

    def send(self, text, key="Enter"):
        self.prompt.fill(text)
        self.prompt.press(key)

    def turn(self, text, until="done"):
        """Sends a prompt, and waits for the reply and the end of the turn."""
        self.send(text)
        expect(self.transcript).to_contain_text(until)
        self.wait_until_idle()

    def wait_until_idle(self):
        expect(self.button("Stop")).to_be_hidden()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def go(self, view):
        self.page.get_by_role("navigation", name="Views").get_by_text(view).click()

    def reload(self):
        self.page.reload()
        self.wait_until_attached()

    def _note_policy_violation(self, message):
        if re.search("Content Security Policy|Trusted", message.text):
            self.faults.append(message.text)

    def _note_request(self, url, own):
        if not url.startswith(own):
            self.faults.append(f"requested {url}")
