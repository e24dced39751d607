"""What is read from a project's files and environment."""

import json
import sys

from refdesk.common.errors import Code
from refdesk.pydoc.packages.requirements import project_from_files
from tests.pydoc.packages.asking import find, refusal, versions
from tests.support.package_index import install, make_environment, write_files

KETTLE = {"kettle/__init__.py": ""}
LOCKED = '[[package]]\nname = "Kettle"\nversion = "1.0"\n'


def specifiers(project):
    return {name: str(each.specifier) for name, each in project.requirements.items()}


async def test_installed_goes_before_locked_before_required(index, open_packages, tmp_path):
    for version in ("1.0", "1.5", "2.0"):
        index.publish("kettle", version, KETTLE)
    index.publish("kettle", "3.0", KETTLE, requires_python=">=3.12")
    pyproject = '[project]\nname = "tea"\nrequires-python = ">=3.10"\n'
    root = write_files(tmp_path / "tea", {"pyproject.toml": pyproject})
    packages = open_packages(root)

    async def chosen():
        found = await find(packages, "kettle")
        return found.version, found.notes[0]

    assert (await chosen())[0] == "2.0"
    assert "3.0, needs a newer Python" in (await chosen())[1]
    write_files(root, {"pyproject.toml": f'{pyproject}dependencies = ["kettle<2"]'})
    assert await chosen() == ("1.5", "This is the version that your project requires (<2).")
    write_files(root, {"uv.lock": LOCKED})
    assert (await chosen())[0] == "1.0"
    install(make_environment(root / ".venv", "3.13"), "kettle", "0.9", KETTLE, readme="Read me")
    assert await chosen() == ("0.9", "This is the version that your project uses.")
    assert (await find(packages, "Kettle", "0.9")).readme == "Read me"
    assert (await find(packages, "kettle", "latest")).version == "3.0"
    assert (await packages.project()).python_version == "3.13"


async def test_included_requirements_count_and_an_extras_pin_does_not(open_packages, tmp_path):
    files = {
        "requirements.txt": "-r deps/base.txt\n-r ../outside.txt\n",
        "deps/base.txt": "kettle==1.0\n-c pins.in\n-r ../requirements.txt\n",
        "deps/pins.in": "cup==3.0\n",
        "pyproject.toml": (
            '[project]\nname = "tea"\ndependencies = ["pot>=2"]\n'
            '[project.optional-dependencies]\noldest = ["pot==2.0"]\n'
        ),
    }
    write_files(tmp_path, {"outside.txt": "spoon==1.0"})
    project = await open_packages(write_files(tmp_path / "tea", files)).project()
    assert specifiers(project) == {"kettle": "==1.0", "cup": "==3.0", "pot": ">=2"}
    assert project.notes == ("../outside.txt is not at hand, so other versions may be used.",)


async def test_a_project_is_read_again_only_when_it_changes(open_packages, tmp_path, monkeypatch):
    monkeypatch.setattr("refdesk.pydoc.packages.projects._SETTLING_SECONDS", 0)
    files = {"requirements.txt": "kettle==1.0".encode("utf-16"), "tea/__init__.py": ""}
    root = write_files(tmp_path / "tea", files | {"tea/setup.py": "", "sub/setup.cfg": ""})
    packages = open_packages(root)
    first = await packages.project()

    assert await packages.project(root / "tea") is first
    assert (await packages.project(root / "sub")).root == root / "sub"
    with monkeypatch.context() as patch:
        patch.delattr("refdesk.pydoc.packages.projects.read_declarations")
        assert await packages.project() is first
    assert specifiers(first) == {"kettle": "==1.0"}
    write_files(root, {"requirements.txt": "kettle==2.0"})
    assert specifiers(await packages.project()) == {"kettle": "==2.0"}


def test_each_kind_of_file_gives_versions():
    forks = "".join(
        f'[[package]]\nname = "kettle"\nversion = "{version}"\n'
        f"resolution-markers = [\"python_full_version {test} '3.11'\"]\n"
        for version, test in (("1.0", "<"), ("2.0", ">="))
    )
    poetry = '[tool.poetry.dependencies]\npython = "^3.9"\nkettle = '
    for files, expected in [
        ({"uv.lock": forks, ".python-version": "cpython-3.10.4\r\n"}, "==1.0"),
        ({"uv.lock": forks}, "==2.0"),
        ({"poetry.lock": f'{LOCKED}source = {{type = "legacy", url = "x"}}'}, "==1.0"),
        ({"./pdm.lock": LOCKED, "requirements.txt": "kettle==2.0"}, "==1.0"),
        ({"pylock.toml": LOCKED.replace("package", "packages")}, "==1.0"),
        ({"Pipfile.lock": json.dumps({"default": {"kettle": {"version": "==1.0"}}})}, "==1.0"),
        (
            {"requirements.txt": "--pre\n-e .\nkettle>=1", "requirements/ci.txt": "kettle==1.2"},
            "==1.2",
        ),
        ({"pyproject.toml": f'{poetry}"^0.4.1"'}, "==0.4.*,>=0.4.1"),
        ({"pyproject.toml": f'{poetry}{{version = "~1.2", extras = ["x"]}}'}, "==1.2.*,>=1.2"),
        ({"pyproject.toml": '\ufeff[dependency-groups]\ndev = ["kettle<3", {a = "b"}]'}, "<3"),
        ({"pyproject.toml": '[project.optional-dependencies]\nx = ["kettle<3"]'}, "<3"),
        ({"setup.cfg": "[options]\ninstall_requires =\n  kettle<3"}, "<3"),
        ({"setup.py": "setuptools.setup(install_requires=['kettle<3'])"}, "<3"),
    ]:
        project = project_from_files(files)

        assert (specifiers(project), project.notes) == ({"kettle": expected}, ()), files
    assert project_from_files({"pyproject.toml": f'{poetry}"*"'}).python_version == "3.9"


def test_a_file_that_is_broken_or_not_heeded_gives_a_note_and_the_others_still_count():
    for name, text in [
        ("pyproject.toml", "[project"),
        ("pyproject.toml", "project = 3"),
        ("uv.lock", "[[package]]\nname = 3"),
        ("Pipfile.lock", "[]"),
        ("setup.cfg", "no section"),
        ("requirements-dev.txt", "spout=1"),
        ("requirements-ci.txt", "--index-url http://a.test"),
    ]:
        project = project_from_files({name: text, "requirements.txt": "kettle==1.0"})

        assert specifiers(project) == {"kettle": "==1.0"}
        assert name in project.notes[0]


def test_an_index_that_a_sent_file_names_is_not_asked_and_nor_is_another_for_its_names():
    text = '[tool.uv]\nsources.kettle.index = "a"\nindex = [{name = "a", url = "http://a.test"}]'
    project = project_from_files({"pyproject.toml": text})

    assert (project.indexes.others, project.is_private("kettle")) == ((), True)


async def test_no_index_hears_of_the_projects_own_names(index, open_packages, tmp_path):
    files = {
        "pyproject.toml": '[project]\nname = "Tea-Room"\ndependencies = ["docker", "tray"]\n'
        '[tool.uv.sources]\ntray = {git = "x"}\n[tool.uv.workspace]\nmembers = ["libs/*"]',
        "requirements.txt": "git+https://example.test/acme-sdk.git@main\nurn @ file:///urn",
        "src/tea/__init__.py": "",
        "helper.py": "",
        "docker/build.py": "",
        "libs/cups/pyproject.toml": '[project]\nname = "cups"',
        "libs/cups/src/cups/__init__.py": "",
        "uv.lock": LOCKED,
    }
    root = write_files(tmp_path / "project", files)
    index.publish("docker", "1.0", {"docker/__init__.py": ""}, requires=["tea-room", "tray"])
    packages = open_packages(root)
    project = await packages.project()
    imports = ["tea.x", "helper", "cups", "tray", "urn", "acme", "docker"]

    found = await packages.resolve(imports, project, "3.12")

    assert (versions(found), found.failures.keys()) == ({"docker": "1.0"}, {"tray", "urn", "acme"})
    assert (await find(packages, "Tea-Room")).root == root / "src"
    assert (await find(packages, "cups")).origin == "project"
    assert (await refusal(packages, "tea", "1.0")).code == Code.NOT_FOUND
    assert await packages.releases("tea-room") == []
    assert set(index.names_asked) == {"docker"}
    assert specifiers(await packages.project(root / "libs/cups")) == {"kettle": "==1.0"}


async def test_loose_files_are_own_modules(open_packages, tmp_path):
    root = write_files(tmp_path / "loose", {"Helper.py": "", "jobs/shared.py": ""})
    packages = open_packages(root)

    assert "helper" in (await packages.project()).own_names
    assert {"helper", "shared"} <= (await packages.project(root / "jobs")).own_names


async def test_editable_and_older_installs_are_read(open_packages, tmp_path):
    site = make_environment(tmp_path / "project" / "venv")
    for name, line in (("by_path", "{}/code"), ("by_finder", "import finder; finder.install()")):
        folder = tmp_path / name
        write_files(folder, {f"{'code' if name == 'by_path' else 'src'}/{name}/__init__.py": ""})
        direct = json.dumps({"url": folder.as_uri(), "dir_info": {"editable": True}})
        files = {
            f"{name}.pth": line.format(folder),
            f"{name}-1.0.dist-info/direct_url.json": direct,
        }
        install(site, name, "1.0", files)
    egg = {
        "Old-2.egg-info/PKG-INFO": "Name: Old\nVersion: 2",
        "Old-2.egg-info/top_level.txt": "aged",
    }
    write_files(site, egg | {"aged.py": "", "broken-1.dist-info/METADATA": ""})
    packages = open_packages(tmp_path / "project")

    assert (await find(packages, "by_path")).root == tmp_path / "by_path/code"
    assert (await find(packages, "by-finder")).root == tmp_path / "by_finder/src"
    assert (await find(packages, "aged")).version == "2"
    assert "broken-1.dist-info" in (await packages.project()).notes[0]


async def test_an_active_environment_counts_unless_it_is_ours_or_condas_base(
    open_packages, tmp_path
):
    root = write_files(tmp_path / "project", {"setup.cfg": ""})
    install(make_environment(tmp_path / "env"), "kettle", "1.0", KETTLE)
    conda = write_files(tmp_path / "conda", {"conda-meta/python-3.11.4-0.json": ""})
    install(conda / "lib/python3.11/site-packages", "kettle", "1.0", KETTLE)
    for variables, python in [
        ({"VIRTUAL_ENV": tmp_path / "env"}, "3.12"),
        ({"UV_PROJECT_ENVIRONMENT": "../env"}, "3.12"),
        ({"CONDA_PREFIX": conda, "CONDA_DEFAULT_ENV": "work"}, "3.11"),
        ({"CONDA_PREFIX": conda, "CONDA_DEFAULT_ENV": "base"}, ""),
        ({"VIRTUAL_ENV": sys.prefix}, ""),
    ]:
        project = await open_packages(root, **variables).project()

        assert (project.python_version, bool(project.installed)) == (python, bool(python))
