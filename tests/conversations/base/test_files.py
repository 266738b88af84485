import pytest

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.base.files import read_text, write_whole


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_text(tmp_path, encoding, newline):
    path = tmp_path / "café ü.txt"
    path.write_bytes(f"name: Zoë{newline}city: 東京{newline}".encode(encoding))
    assert read_text(path) == "name: Zoë\ncity: 東京\n"


def test_a_legacy_encoding_is_refused_with_its_line(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes("one\ncafé\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"a\.txt:2: the byte 0xe9 .* Save the file as UTF-8"):
        read_text(path)


def test_the_size_limit_is_exact(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("12345")
    assert read_text(path, limit=5) == "12345"
    with pytest.raises(InputError, match="over the size limit"):
        read_text(path, limit=4)


@pytest.mark.parametrize(
    ("name", "problem"), [("absent", "no such file"), (".", "a folder"), ("bin", "not a text file")]
)
def test_what_is_not_a_text_file_is_named(tmp_path, name, problem):
    (tmp_path / "bin").write_bytes(b"SQLite format 3\0")
    with pytest.raises(InputError, match=problem):
        read_text(tmp_path / name)


def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path):
    real, link = tmp_path / "real.md", tmp_path / "link.md"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    write_whole(link, ["new\r\n", "text"])
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new\r\ntext", 0o600)
    assert link.is_symlink()


def test_a_write_that_breaks_off_leaves_the_old_text_and_no_draft(tmp_path):
    def parts():
        yield "new"
        raise KeyboardInterrupt

    path = tmp_path / "report.md"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_whole(path, parts())
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
