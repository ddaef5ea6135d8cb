import pytest

from tdbench import InputError
from tdbench.core.files import claim_folder, staged


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    target = tmp_path / "record.json"
    target.write_text("old")
    with pytest.raises(OSError, match="disk full"), staged(target) as draft:
        draft.write_text("half")
        raise OSError("disk full")
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "old"


def test_a_folder_of_other_files_is_refused(folder):
    with pytest.raises(InputError, match="already exists"), claim_folder(folder("site", {"index.html": "mine"})):
        pass


def test_a_folder_serves_one_writer_at_a_time(tmp_path):
    with claim_folder(tmp_path), pytest.raises(InputError, match="another tdbench"), claim_folder(tmp_path):
        pass
