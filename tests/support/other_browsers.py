"""Safari's and Firefox's engines as Debian builds them, which Playwright cannot drive."""

import os
import subprocess
from contextlib import ExitStack, contextmanager

from selenium import webdriver

from tests.support.installed import program
from tests.support.postgres import free_port


@contextmanager
def webkit():
    driver = program("WebKitWebDriver")
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]  # prints a free display
    with ExitStack() as stack:
        screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(screen.terminate)
        display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        service = webdriver.WebKitGTKService(driver, env=os.environ | display)
        yield stack.enter_context(webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    # Its calls home go to a proxy that is not there. Loopback is never proxied.
    nowhere = f"127.0.0.1:{free_port()}"
    options.proxy = webdriver.Proxy({"httpProxy": nowhere, "sslProxy": nowhere})
    options.set_preference("network.proxy.failover_direct", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))
