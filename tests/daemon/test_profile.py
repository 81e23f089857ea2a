from tests.daemon.calls import failure


def test_a_brief_has_the_profile_only_when_asked(engine, http):
    engine.default_owner().save("Is allergic to shellfish")
    asked = {"query": "fix my bicycle"}
    assert http.post("/v1/brief", json=asked).json() == {"text": ""}
    for body in (asked, {"query": ""}, {}):
        assert "shellfish" in http.post("/v1/brief", json=body | {"profile": True}).json()["text"]


def test_a_statement_is_dismissed(engine, http):
    source = engine.default_owner().save("Is allergic to shellfish", at="2025-03-10T21:30-03:00")
    [statement] = http.get("/v1/profile").json()
    assert (statement["source_id"], statement["at"]) == (source.id, "2025-03-10T21:30:00-03:00")
    assert http.delete(f"/v1/profile/{statement['id']}").status_code == 204
    assert http.get("/v1/profile").json() == []


def test_a_setting_that_is_left_out_is_kept_and_null_clears_it(http):
    unset = dict.fromkeys(["time_zone", "keep_turns_days", "keep_statements"])
    tokyo = unset | {"time_zone": "Asia/Tokyo"}
    assert http.patch("/v1/settings", json={"time_zone": "Asia/Tokyo"}).json() == tokyo
    for wrong in ({"time_zone": "Tokyo"}, {"time_zone": "Asia"}, {"time_zone": 9}, {"zone": "UTC"}):
        assert failure(http.patch("/v1/settings", json=wrong)) == (400, "invalid_input")
    assert http.patch("/v1/settings", json={}).json() == http.get("/v1/settings").json() == tokyo
    assert http.patch("/v1/settings", json=unset).json() == unset
