"""The public data sets: their sizes, folder layouts, homes and terms."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Layout:
    """Image folder and label folder of each split, relative to the set's own folder."""

    train: tuple[str, str]
    test: tuple[str, str]
    needs_name: bool = False
    """The layout is too common to identify the set, unless the folder is named after it."""


@dataclass(frozen=True)
class PublicSet:
    title: str
    folder_names: tuple[str, ...]
    train_images: int
    test_images: int
    cared_test_regions: int
    """In the edition of the labels that the papers scored."""
    protocol: str
    layouts: tuple[Layout, ...]
    home: str
    terms: str


PUBLIC_SETS = {
    "ctw1500": PublicSet(
        title="CTW1500",
        folder_names=("ctw1500",),
        train_images=1000,
        test_images=500,
        cared_test_regions=3068,
        protocol="ctw1500",
        layouts=(
            Layout(("train/text_image", "train/text_label_curve"), ("test/text_image", "test/text_label_curve")),
            Layout(("train_images", "ctw1500_train_labels"), ("test_images", "gt_ctw1500")),
        ),
        home="https://github.com/Yuliang-Liu/Curve-Text-Detector",
        terms="non-commercial research only",
    ),
    "totaltext": PublicSet(
        title="Total-Text",
        folder_names=("totaltext",),
        train_images=1255,
        test_images=300,
        cared_test_regions=2204,
        protocol="totaltext",
        layouts=(
            Layout(("Images/Train", "Groundtruth/Polygon/Train"), ("Images/Test", "Groundtruth/Polygon/Test")),
            Layout(("Images/Train", "txt_format/Train"), ("Images/Test", "txt_format/Test")),
            Layout(("Images/Train", "Train"), ("Images/Test", "Test"), needs_name=True),
            Layout(("train_images", "train_gts"), ("test_images", "test_gts"), needs_name=True),
        ),
        home="https://github.com/cs-chan/Total-Text-Dataset",
        terms="non-commercial research only; do not redistribute the labels; "
        "work for a company needs the makers' written confirmation",
    ),
    "icdar2013": PublicSet(
        title="ICDAR 2013",
        folder_names=("icdar2013", "icdar13", "ic13"),
        train_images=229,
        test_images=233,
        cared_test_regions=1095,
        protocol="deteval",
        layouts=(
            Layout(
                ("Challenge2_Training_Task12_Images", "Challenge2_Training_Task1_GT"),
                ("Challenge2_Test_Task12_Images", "Challenge2_Test_Task1_GT"),
            ),
        ),
        home="https://rrc.cvc.uab.es/?ch=2",
        terms="we found no licence; ask the makers",
    ),
    "icdar2015": PublicSet(
        title="ICDAR 2015",
        folder_names=("icdar2015", "icdar15", "ic15"),
        train_images=1000,
        test_images=500,
        cared_test_regions=2077,
        protocol="icdar15",
        layouts=(
            Layout(
                ("ch4_training_images", "ch4_training_localization_transcription_gt"),
                ("ch4_test_images", "Challenge4_Test_Task1_GT"),
            ),
        ),
        home="https://rrc.cvc.uab.es/?ch=4",
        terms="CC BY 4.0, according to MMOCR's metadata",
    ),
    "td500": PublicSet(
        title="MSRA-TD500",
        folder_names=("td500",),
        train_images=300,
        test_images=200,
        cared_test_regions=582,
        protocol="td500",
        layouts=(Layout(("train", "train"), ("test", "test"), needs_name=True),),
        home="http://www.iapr-tc11.org/mediawiki/index.php/MSRA_Text_Detection_500_Database_(MSRA-TD500)",
        terms="we found no licence; ask the makers",
    ),
}
