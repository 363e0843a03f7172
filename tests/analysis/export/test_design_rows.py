import io

from PIL import Image

from humanlab_core.design.spec_parsing import parse_spec
from humanlab_core.readers.own_materials import Uploads
from questionnaire.accounts import audit
from questionnaire.studies import editing


def picture(colour):
    file = io.BytesIO()
    Image.new("RGB", (300, 300), colour).save(file, "PNG")
    return file.getvalue()


def test_a_labs_own_pictures_and_rule_are_exported_without_their_path(db, export):
    rule = {"name": "BIG", "domain": "pictures", "attribute": "size", "low": 0.5}
    keys = {"slug": "own", "title": "Own", "tasks": ["BIG"], "rademacher": [], "rules": [rule]}
    table = "file,size\ncaffè.png,1.5\nb.png,-2\n".encode()
    study = editing.create_study(
        parse_spec(keys | {"pictures": "/home/montale/set.zip"}),
        Uploads(pictures={"caffè.png": picture("red"), "b.png": picture("blue"), "t.csv": table}),
        by=audit.COMMAND_LINE,
    )
    exported = export(study)
    sizes = {row["file_name"]: float(row["value"]) for row in exported.table("items")}
    assert sizes == {"caffè.png": 1.5, "b.png": -2}
    (task,) = exported.table("tasks")
    assert ",".join(task.values()) == "BIG,stability,pictures,size,0.5,,,,,BIG,"
    assert not any(b"montale" in data for data in exported.files.values())
