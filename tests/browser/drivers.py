"""Chromium, Firefox and WebKit behind the same few calls. Each has a driver of its own."""

import os
import subprocess
from contextlib import contextmanager

from marionette_driver import By
from marionette_driver.marionette import Marionette
from selenium import webdriver

from scripts.programs import FIREFOX, WEBKIT, XVFB

TIMEOUT_S = 120


class Chromium:
    def __init__(self, page):
        self.page = page

    def visit(self, url):
        self.page.goto(url)

    def run(self, function, argument):
        return self.page.evaluate(function, argument)

    def click(self, selector):
        self.page.click(selector)

    def type(self, selector, text):
        self.page.fill(selector, text)


class Firefox:
    """Driven through its built-in Marionette server."""

    def __init__(self, driver):
        self.driver = driver

    def visit(self, url):
        self.driver.navigate(url)

    def run(self, function, argument):
        return self.driver.execute_script(f"return ({function})(arguments[0]);", [argument], sandbox=None)

    def click(self, selector):
        target = self.driver.find_element(By.CSS_SELECTOR, selector)
        self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"}).click(target).perform()

    def type(self, selector, text):
        field = self.driver.find_element(By.CSS_SELECTOR, selector)
        field.clear()
        field.send_keys(text)


class WebKit:
    """The engine of Safari, and of every browser on an iPhone."""

    def __init__(self, driver):
        self.driver = driver

    def visit(self, url):
        self.driver.get(url)

    def run(self, function, argument):
        return self.driver.execute_script(f"return ({function})(arguments[0]);", argument)

    def click(self, selector):
        webdriver.ActionChains(self.driver, duration=0).click(
            self.driver.find_element("css selector", selector)
        ).perform()

    def type(self, selector, text):
        field = self.driver.find_element("css selector", selector)
        field.clear()
        field.send_keys(text)


@contextmanager
def firefox(folder):
    log = str(folder / "gecko.log")
    driver = Marionette(
        bin=FIREFOX.require(), app="fxdesktop", port=0, headless=True, gecko_log=log, workspace=str(folder)
    )
    try:
        driver.start_session()
        driver.timeout.script = TIMEOUT_S
        driver.set_window_rect(width=1280, height=900)
        yield Firefox(driver)
    finally:
        driver.cleanup()
        driver.instance = None  # its profile must go before Python shuts down


@contextmanager
def webkit():
    # WebKitGTK has no headless mode. Xvfb takes a free display, and prints its number.
    command = [XVFB.require(), "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            display = {"DISPLAY": f":{server.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
            environment = os.environ | display | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            service = webdriver.WebKitGTKService(WEBKIT.require(), env=environment)
            with webdriver.WebKitGTK(options=webdriver.WebKitGTKOptions(), service=service) as driver:
                driver.command_executor.client_config.timeout = TIMEOUT_S
                driver.set_script_timeout(TIMEOUT_S)
                yield WebKit(driver)
        finally:
            server.terminate()
