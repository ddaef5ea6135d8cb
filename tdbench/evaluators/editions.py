"""The published editions of the test labels, which look alike and give different scores."""

from typing import NamedTuple

from tdbench.evaluators.side import Side


class Edition(NamedTuple):
    title: str
    protocol: str
    images: int
    regions: int
    cared: int
    fingerprints: tuple[str, ...] = ()
    """Of the copies that we have seen. Vertex order differs between some."""

    def describe(self, fingerprint: str) -> str:
        evidence = "" if fingerprint in self.fingerprints else "; recognised by these counts alone"
        return f"{self.title} ({self.regions:,} regions, {self.cared:,} cared{evidence})"


EDITIONS = (
    Edition("ICDAR 2015 test set", "icdar15", 500, 5230, 2077, ("59584043",)),
    Edition("ICDAR 2013 test set, with ignored regions", "deteval", 233, 1637, 1095, ("e3dfbe8e",)),
    Edition("ICDAR 2013 test set, words only", "deteval", 233, 1095, 1095, ("6962a393",)),
    Edition("CTW1500 test set, original labels", "ctw1500", 500, 3068, 3068, ("54f35765", "86ca2886")),
    Edition("CTW1500 test set, AdelaiDet's labels", "ctw1500", 500, 3075, 2688, ("eb2dc1bf",)),
    Edition("Total-Text test set, official labels", "totaltext", 300, 2548, 2204, ("e38fbed6",)),
    Edition("Total-Text test set, TedEval's and CLEval's labels", "totaltext", 300, 2548, 2215, ("6186ec1e",)),
    Edition("Total-Text test set, TIoU's labels", "totaltext", 300, 2545, 2214, ("fb8372c8",)),
    Edition("Total-Text test set, AdelaiDet's labels", "totaltext", 300, 2542, 2214),
    Edition("MSRA-TD500 test set", "td500", 200, 651, 582, ("9aa0afca",)),
)
_PROTOCOL_OF_FORMAT = {
    "box": "deteval",
    "box-angle": "td500",
    "td500": "td500",
    "ctw1500": "ctw1500",
    "ctw1500-xml": "ctw1500",
    "totaltext": "totaltext",
    "totaltext-mat": "totaltext",
}


def recognise_edition(labels: Side) -> Edition | None:
    counts = len(labels.names), len(labels), int((~labels.ignored).sum())
    return next((each for each in EDITIONS if (each.images, each.regions, each.cared) == counts), None)


def official_protocol(format: str, edition: Edition | None) -> str:
    return edition.protocol if edition and format != "memory" else _PROTOCOL_OF_FORMAT.get(format, "icdar15")
