import pytest

from tooljudge.conversations.base.errors import InputError
from tooljudge.report import update_readme
from tooljudge.report.formats.readme import END, START


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("bom", "encoding"),
    [("", "utf-8"), ("", "latin-1"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le")],
)
def test_only_the_marked_section_changes(tmp_path, bom, encoding, newline):
    def saved(section):
        text = f"{bom}Café  \n{START}\n{section}{END}\nno final newline"
        return text.replace("\n", newline).encode(encoding)

    path = tmp_path / "README.md"
    path.write_bytes(saved("old\n"))
    for _ in range(2):
        update_readme(path, "new \\1\nlines\n")
        assert path.read_bytes() == saved("\nnew \\1\nlines\n\n")


def test_markers_in_a_code_block_are_an_example(tmp_path):
    example = f"```md\n{START}\n{END}\n```\n"
    path = tmp_path / "README.md"
    path.write_text(f"{example}{START}\n{END}\n")
    update_readme(path, "new")
    assert path.read_text() == f"{example}{START}\n\nnew\n\n{END}\n"


@pytest.mark.parametrize("lines", [[], [START], [END, START], [START, END, START, END]])
def test_without_one_pair_of_markers_nothing_is_written(tmp_path, lines):
    path = tmp_path / "README.md"
    path.write_text("\n".join(["Mine", *lines]))
    with pytest.raises(InputError, match=f"README.md: .*markers.*{START}"):
        update_readme(path, "new")
    assert path.read_text() == "\n".join(["Mine", *lines])


def test_a_missing_readme_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.md: Cannot update it: No such file"):
        update_readme(tmp_path / "absent.md", "new")


def test_a_link_and_its_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real.md", tmp_path / "README.md"
    real.write_text(f"{START}\n{END}\n")
    real.chmod(0o640)
    link.symlink_to(real)
    update_readme(link, "new")
    assert link.is_symlink()
    assert "new" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_full_disk_leaves_the_readme_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "README.md"
    path.write_text(f"{START}\nold\n{END}\n")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space left"):
        update_readme(path, "new")
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == f"{START}\nold\n{END}\n"
