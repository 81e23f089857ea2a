import pytest

from ownmem.client.errors import SettingsError
from ownmem.client.settings import Settings, load
from ownmem.daemon.startup import open_engine

CONFIG = '# Réglages\n\nOWNMEM_PORT=7500\nexport ownmem_llm_model = "small"\nOWNMEM_LLM_KEY=clé$1\n'


@pytest.fixture
def configured(tmp_path):
    def run(text, encoding="utf-8", **environment):
        (tmp_path / "config.env").write_bytes(text.encode(encoding))
        return load({"OWNMEM_HOME": str(tmp_path), **environment})

    return run


def test_defaults_need_no_file_and_create_nothing(tmp_path):
    home = tmp_path.resolve() / "Zoë's home"
    assert load({"OWNMEM_HOME": str(home), "OWNMEM_PORT": ""}) == Settings(home)
    assert not home.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_file_is_read_however_it_was_saved(configured, encoding, newline):
    settings = configured(CONFIG.replace("\n", newline), encoding)
    assert (settings.port, settings.llm_model, settings.llm_key) == (7500, "small", "clé$1")
    assert "clé" not in repr(settings)
    with pytest.raises(SettingsError, match="the owner is not a setting"):
        configured(f"OWNMEM_USER_ID=kim{newline}", encoding)


def test_a_legacy_encoding_is_refused_only_where_it_matters(configured):
    assert configured("# Réglages\nOWNMEM_PORT=7500", "cp1252").port == 7500
    with pytest.raises(SettingsError, match="line 5: not UTF-8"):
        configured(CONFIG, "cp1252")


def test_the_environment_comes_first_and_then_the_last_line(configured):
    assert configured(CONFIG, OWNMEM_PORT="7600").port == 7600
    assert configured("OWNMEM_DATABASE_URL=x\nOWNMEM_DATABASE_URL=\n").database_url is None


@pytest.mark.parametrize(
    "line", ["OWNMEM_OWNER_ID=", "export memloom_owner_id=x", "OWNMEM_USER_ID", "OWNMEM_USER=kim"]
)
def test_the_owner_is_not_a_setting(configured, line):
    with pytest.raises(SettingsError, match="would all become one person"):
        configured(line)


@pytest.mark.parametrize("line", ["OWNMEM_PROT=secret", "OWNMEM_PORT", 'OWNMEM_LLM_KEY="secret'])
def test_a_bad_line_is_named_and_not_quoted(configured, line):
    with pytest.raises(SettingsError, match="line 4: expected NAME=value") as caught:
        configured(f"OWNMEM_POOL_SIZE=2\n\n\n{line}\n")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("port", ["0", "65536", "-1", "80.5", "http"])
def test_a_bad_port_is_refused(configured, port):
    with pytest.raises(SettingsError, match="OWNMEM_PORT must be a whole number"):
        configured("", OWNMEM_PORT=port)


def test_a_provider_needs_its_model(configured):
    with pytest.raises(SettingsError, match="OWNMEM_LLM_MODEL"):
        configured("OWNMEM_LLM_KEY=secret")


def test_what_to_do_on_a_conflict_reaches_the_engine(configured):
    with open_engine(configured("OWNMEM_ON_CONFLICT=Latest")) as engine:
        mem = engine.default_owner()
        mem.save_many(["Lives in Oslo", "Lives in Rome"])
        assert [each.content for each in mem.memories().items] == ["Lives in Rome"]
    with pytest.raises(SettingsError, match="hold or latest"):
        configured("OWNMEM_ON_CONFLICT=newest")
