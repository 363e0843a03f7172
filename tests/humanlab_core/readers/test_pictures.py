import io
import zipfile

import pytest
import xlsxwriter
from PIL import ExifTags, Image, ImageCms, ImageDraw

from humanlab_core.design.spec import Spec
from humanlab_core.errors import InputError
from humanlab_core.readers import picture_set, picture_table, picture_upload
from humanlab_core.readers.own_materials import own_pictures
from humanlab_core.readers.picture_set import read_picture_set
from humanlab_core.stimuli import picture_conversion
from humanlab_core.stimuli.picture_conversion import convert
from humanlab_core.stimuli.picture_files import BACKGROUND, SIDE, picture_name


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def converted(picture, kind="PNG", **options):
    return Image.open(io.BytesIO(convert(saved(picture, kind, **options), "x")))


RED, BLUE = (saved(Image.new("RGB", (SIDE, SIDE), colour)) for colour in ("red", "blue"))
LOOSE = {"caffè.png": RED, "b.png": BLUE}
TABLE = "file,size\ncaffè.png,1.5\nb.png,-2\n"
CENTRE = (SIDE // 2, SIDE // 2)


def read(table=TABLE, files=LOOSE):
    return own_pictures(Spec("s", "S"), {**files, "t.csv": table.encode()})


def test_loose_pictures_become_a_domain():
    result = read()
    assert result.domain.display == "picture"
    assert result.domain.attributes == {"size": (1.5, -2)}
    assert [result.sources[item] for item in result.domain.items] == ["caffè.png", "b.png"]
    assert result.domain.items == tuple(map(picture_name, result.files.values()))
    first = Image.open(io.BytesIO(result.files[result.domain.items[0]]))
    assert (first.format, first.size) == ("WEBP", (SIDE, SIDE))
    assert first.getpixel(CENTRE) == pytest.approx((255, 0, 0), abs=3)
    assert result.warnings == []


@pytest.mark.parametrize(
    "table",
    [
        "File name;size\nCAFFÈ.PNG;1,5\nB;−2\n",
        "size\tfoto\n1.5\tcaffe\u0300\n-2\tb\n",
        "Our set,2024\n\nimage,size\nC:\\set\\caffè.png,1.5\n./set/b.png,-2\n",
    ],
)
def test_tables_as_people_write_them(table):
    result = read(table)
    assert (result.files, result.domain.attributes) == (read().files, {"size": (1.5, -2)})


def test_a_zip_as_a_mac_makes_it():
    name = "caffe\u0300".encode()
    stand_in = "x" * len(name)  # zipfile would flag a name that is not ASCII as UTF-8.
    clutter = ["set/", "__MACOSX/set/._b.png", "set/.DS_Store", "set/Thumbs.db", "set/~$t.xlsx"]
    files = {f"set/{stand_in}.png": RED, "set/b.png": BLUE, "set/t.csv": TABLE}
    archive = zipped(files | dict.fromkeys(clutter, b"")).replace(stand_in.encode(), name)
    result = read_picture_set({"Set.ZIP": archive})
    assert (result.files, result.warnings) == (read().files, [])


def test_folders_tell_namesakes_apart():
    files = {"set.zip": zipped({"set/cats/1.png": RED, "set/dogs/1.png": BLUE})}
    result = read("file,size\ndogs/1,1\nCats\\1.png,2\n", files)
    assert list(result.sources.values()) == ["set/dogs/1.png", "set/cats/1.png"]
    with pytest.raises(InputError, match=r"row 2: '1' could be set/cats/1.png or set/dogs/1.png"):
        read("file,size\n1,1\ndogs/1,2\n", files)


def test_numbered_pictures_in_a_workbook():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["rank", "Picture"], [1, 2], [2, 1]]):
            sheet.write_row(number, 0, row)
    result = read_picture_set({"1.png": RED, "2.png": BLUE, "t.xlsx": file.getvalue()})
    assert list(result.sources.values()) == ["2.png", "1.png"]
    assert result.domain.attributes == {"rank": (1, 2)}


def test_warnings_say_what_was_left_out_or_guessed():
    files = {"a.png": RED, "b.png": saved(Image.new("L", (9, 9))), "c.png": BLUE}
    result = read("file;kind;;weight;\na;cat;x;1,25;\nb;dog;;900;9\n", files)
    assert result.warnings == [
        "t.csv: ignored 1 cell under no heading, from '9' in row 3.",
        "Column 3 is left out: it has no heading.",
        "Left out, since no row of the table names them: c.png.",
        "Enlarged to 224 pixels, so they may look blurred: b.png.",
        "The column 'kind' is left out: it has no number for a.png, and no rule takes labels "
        "or roles from it.",
    ]


@pytest.mark.parametrize(
    ("table", "files", "message"),
    [
        (TABLE + "c.png,3\n", LOOSE, "t.csv, row 4: the upload has no picture named 'c.png'"),
        (TABLE + "B,3\n", LOOSE, "row 4: b.png is in row 3 too"),
        (TABLE + ",3\n", LOOSE, "row 4: the file name is missing"),
        (TABLE + "c,3\n", LOOSE | {"c.png": RED}, "row 4: c.png looks the same as caffè.png"),
        ("file,size\nx,1\ny,2\n", LOOSE, "row 2: the upload has no picture named 'x'"),
        ("a,size\nx,1\ny,2\n", LOOSE, "No column of t.csv names the pictures"),
        ("file\ncaffè\nb\n", LOOSE, "no named column of numbers"),
        ("file,a,A\ncaffè,1,2\nb,3,4\n", LOOSE, "two columns named 'A'"),
        ("caffè,1\nb,2\nb,3\n", LOOSE, "has no column names"),
        ("file,size\nb,1\n", LOOSE, "two pictures or more"),
        (TABLE, LOOSE | {"b.png": BLUE[:100]}, "b.png is damaged"),
        (TABLE, LOOSE | {"b.png": b"text"}, "b.png is damaged"),
        (TABLE, LOOSE | {"u.tsv": b""}, "u.tsv and t.csv are both tables"),
        (TABLE, {"a.heic": b""}, "holds no PNG, JPEG"),
        (TABLE, {"set.zip": zipped(LOOSE)[:-30]}, "set.zip is not a whole zip"),
    ],
)
def test_refusals_name_the_row_and_cause(table, files, message):
    with pytest.raises(InputError, match=message):
        read(table, files)


def test_the_table_is_needed():
    with pytest.raises(InputError, match="holds no table"):
        read_picture_set(LOOSE)


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (picture_upload, "MAX_UPLOAD_BYTES", "upload is larger than"),
        (picture_upload, "MAX_UNPACKED_BYTES", "unpacks to more than"),
        (picture_upload, "MAX_FILE_BYTES", "t.csv is larger than"),
        (picture_upload, "MAX_FILES", "more than 1 files"),
        (picture_table, "MAX_PICTURES", "more than 1 rows"),
        (picture_conversion, "MAX_PIXELS", "caffè.png has more than"),
        (picture_set, "MAX_TOTAL_PIXELS", "megapixels in all"),
    ],
)
def test_limits_hold_before_any_picture_is_decoded(monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 1)
    monkeypatch.delattr(picture_set, "convert")
    with pytest.raises(InputError, match=message):
        read(files={"set.zip": zipped(LOOSE)})


def test_a_photograph_is_turned_upright_and_loses_its_metadata():
    photo = Image.new("RGB", (1000, 500), "blue")
    photo.paste("red", (0, 0, 500, 500))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "A name"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    result = converted(photo, "JPEG", exif=exif, icc_profile=profile)
    assert result.getpixel((SIDE // 2, 20)) == pytest.approx((255, 0, 0), abs=5)
    assert result.getpixel((SIDE // 2, SIDE - 20)) == pytest.approx((0, 0, 255), abs=5)
    assert result.getpixel((0, 0)) == BACKGROUND
    assert not {"exif", "icc_profile", "xmp"} & set(result.info)


@pytest.mark.parametrize(
    ("mode", "value", "kind", "options", "grey"),
    [
        ("RGBA", (255, 0, 0, 0), "PNG", {}, 232),
        ("LA", (0, 128), "PNG", {}, 116),
        ("P", 0, "GIF", {"transparency": 0}, 232),
        ("I;16", 32896, "PNG", {}, 128),
        ("I;16B", 32896, "TIFF", {}, 128),
        ("F", 0.5, "TIFF", {}, 128),
        ("CMYK", (0, 0, 0, 127), "JPEG", {}, 128),
        ("1", 1, "BMP", {}, 255),
        ("L", 128, "PNG", {"icc_profile": b"broken"}, 128),
    ],
)
def test_every_kind_of_pixel_keeps_its_shade(mode, value, kind, options, grey):
    result = converted(Image.new(mode, (50, 50), value), kind, **options)
    assert result.getpixel(CENTRE) == pytest.approx((grey,) * 3, abs=2)


@pytest.mark.parametrize(
    ("table", "weights", "note"),
    [
        ('file,weight\ncaffè,"1,200"\nb,"1,500,000"', (1200, 1.5e6), "1,200 is read as 1200"),
        ('file,weight\ncaffè,"1,200"\nb,0.5', (1200, 0.5), "also holds 0.5"),
        ('file,weight,h\ncaffè,"1,200",2.5\nb,"15,000",3', (1200, 15000), "also holds 2.5"),
        ("file;weight\ncaffè;1.200\nb;0,5", (1200, 0.5), "1.200 is read as 1200"),
        ('file,weight\ncaffè,"1,200"\nb,"0,5"', (1.2, 0.5), ""),
        ("file,weight\ncaffè,1.200\nb,15.000", (1.2, 15), ""),
    ],
)
def test_other_cells_settle_what_a_mark_before_three_digits_means(table, weights, note):
    result = read(table)
    assert result.domain.attributes["weight"] == weights
    assert [note in warning for warning in result.warnings] == [True] * bool(note)


@pytest.mark.parametrize(
    "table",
    [
        'file,weight\ncaffè,"1,200"\nb,"15,000"',
        "file;weight\ncaffè;1,200\nb;900",
        "file;weight\ncaffè;1.200\nb;900",
        "file;weight;h\ncaffè;1,200;1,5\nb;900;2.5",
    ],
)
def test_a_mark_that_nothing_settles_is_refused(table):
    with pytest.raises(InputError, match=r"row 2: 'weight' is 1.200, .* 1200 or 1\.2\. .*remove"):
        read(table)


def test_a_workbooks_own_numbers_are_never_in_doubt_and_settle_nothing():
    def weights(*cells):
        file = io.BytesIO()
        with xlsxwriter.Workbook(file) as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["file", "caffè", "b"])
            sheet.write_column(0, 1, ["weight", *cells])
        return read_picture_set(LOOSE | {"t.xlsx": file.getvalue()}).domain.attributes["weight"]

    assert weights(1.125, "2,5") == (1.125, 2.5)
    with pytest.raises(InputError, match="row 3: 'weight' is 1,200"):
        weights(0.5, "1,200")


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])  # a large JPEG is decoded at a smaller size
def test_one_scale_for_the_set_keeps_sizes(kind):
    squares = {f"{side}.png": saved(Image.new("L", (side, side)), kind) for side in (1000, 2000)}
    files = squares | {"t.csv": b"file,size\n1000.png,1\n2000.png,2\n"}
    with pytest.raises(InputError, match=r'looks the same as 1000.png.*picture_scale = "common"'):
        read_picture_set(files, scale="each")
    result = own_pictures(Spec(slug="s", title="S", picture_scale="common"), files)
    dark = [
        Image.open(io.BytesIO(webp)).convert("L").point(lambda grey: grey < 100).getbbox()
        for webp in result.files.values()
    ]
    assert (dark, result.warnings) == ([(56, 56, 168, 168), (0, 0, SIDE, SIDE)], [])


@pytest.mark.parametrize(("ink", "faint"), [("white", True), ("yellow", False), ("grey", False)])
def test_a_nearly_invisible_picture_is_warned_about(ink, faint):
    outline = Image.new("RGBA", (SIDE, SIDE))
    ImageDraw.Draw(outline).ellipse((20, 20, 200, 200), outline=ink, width=3)
    warnings = read(files=LOOSE | {"b.png": saved(outline)}).warnings
    assert [w.startswith("Nearly invisible") and "b.png" in w for w in warnings] == [True] * faint


def test_file_names_in_a_windows_code_page():
    def names(name, encoding):
        table = f"file,size\n{name},1\nb.png,2\n".encode(encoding)
        return list(read_picture_set({name: RED, "b.png": BLUE, "t.csv": table}).sources.values())

    assert names("où.png", "cp1252") == ["où.png", "b.png"]
    with pytest.raises(InputError, match=r"no picture named .* read as Windows-1252.*CSV UTF-8"):
        names("кошка.png", "cp1251")
