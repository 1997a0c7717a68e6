"""From a message on Kafka to the pixels of an open page."""

from playwright.sync_api import expect

from support.console import green_share


def test_a_passport_on_kafka_changes_the_map(system, blank_page):
    page = blank_page
    system.db.run("select test.start_imaging(), test.request('Sahara', test.box(-20, 0, 40, 30))")
    pod = system.pod(only="http,routes")
    pod.wait_until_ready()
    page.goto(pod.url)
    expect(page.locator(".requests li")).to_contain_text("Sahara0%")
    assert green_share(page, -5, 15) == 0

    times = {"beginDateTime": "2030-03-01T11:00:00Z", "endDateTime": "2030-03-01T11:01:00Z"}
    footprint = system.db.value("select test.box(-25, -5, 10, 35)")
    system.send("routes", {"routeId": "west", "geometry": footprint, **times})
    system.db.wait_for("select match_count from imaging.request")
    page.clock.fast_forward(31_000)
    expect(page.locator(".requests li")).to_contain_text("Sahara50%")
    assert (green_share(page, -5, 15), green_share(page, 25, 15)) == (1, 0)
