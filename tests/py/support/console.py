"""Using the console's page, and reading it as the browser paints it."""

from base64 import b64encode

import pytest

on_a_desk_only = pytest.mark.parametrize("screen", [1280])
on_a_phone_only = pytest.mark.parametrize("screen", [390])


def spacecraft(page):
    return page.locator("#fleet [data-key^=spacecraft] strong")


def let_it_refresh(page):
    page.clock.fast_forward(6000)


def press(locator):
    """A tap on a phone, and a click elsewhere."""
    (locator.tap if locator.page.viewport_size["width"] == 390 else locator.click)()


def point_at(page, longitude, latitude):
    """Where a place on the map is in the window."""
    page.locator(".chart").scroll_into_view_if_needed()
    return page.evaluate(
        """([longitude, latitude]) => {
          const toScreen = document.querySelector(".earth").getScreenCTM();
          const { x, y } = new DOMPoint(longitude, -latitude).matrixTransform(toScreen);
          return [x, y];
        }""",
        [longitude, latitude],
    )


def drawn_at(page, longitude, latitude):
    """The kinds of shape that are filled at a place, the topmost first."""
    return page.evaluate(
        """([x, y]) => document.elementsFromPoint(x, y).filter((shape) => shape.matches(".covered, .remaining, #land"))
          .map((shape) => shape.id || shape.classList[0])""",
        point_at(page, longitude, latitude),
    )


def green_share(page, longitude, latitude):
    """How many of the pixels in a small square around a place have the colour of what is covered."""
    x, y = point_at(page, longitude, latitude)
    picture = page.screenshot(clip={"x": x - 4, "y": y - 4, "width": 8, "height": 8})
    return page.evaluate(
        """async (picture) => {
          const bytes = Uint8Array.from(atob(picture), (letter) => letter.charCodeAt(0));
          const canvas = new OffscreenCanvas(8, 8).getContext("2d");
          canvas.drawImage(await createImageBitmap(new Blob([bytes])), 0, 0);
          const { data } = canvas.getImageData(0, 0, 8, 8);
          return data.filter((green, at) => at % 4 === 1 && green > 150 && data[at - 1] < 110).length / 64;
        }""",
        b64encode(picture).decode(),
    )


def boxes(locator):
    return locator.evaluate_all("(elements) => elements.map((element) => element.getBoundingClientRect().toJSON())")


def overlap(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]
