from tests.support.sitting import sit

TITLE, CONDITION = "Zoom למידה מדוגמאות 2027!", "זמן קצר"
PAGES = {
    "/studies/": TITLE,
    "/compare/": TITLE,
    "/studies/small/design/": TITLE,
    "/studies/small/projector/": TITLE,
    "/studies/small/room/": CONDITION,
}


def test_a_title_or_name_runs_in_its_own_direction(page, live_server, sign_in_browser, make_study):
    study = make_study(title=TITLE, conditions=[{"name": CONDITION}, {"name": "long"}])
    sit(study)
    sign_in_browser(page.context, study)
    for path, text in PAGES.items():
        page.goto(live_server.url + path)
        shown = page.get_by_text(text, exact=True).locator("visible=true").first
        assert shown.evaluate("each => getComputedStyle(each).direction") == "rtl", path
