"""The generators, in the order in which they are offered."""

from engines.errors import InputError
from generation.generators.back_translation import BackTranslation
from generation.generators.bdg import Bdg
from generation.generators.contrast import Contrast
from generation.generators.off_target import OffTarget
from generation.generators.partial import Partial
from generation.generators.paws_paraphrase import PawsParaphrase
from generation.generators.rewrite import Rewrite
from generation.interface import Generator

GENERATORS: dict[str, type[Generator]] = {
    generator.name: generator
    for generator in (
        BackTranslation,
        PawsParaphrase,
        Bdg,
        Contrast,
        OffTarget,
        Partial,
        Rewrite,
    )
}


def generator_named(name: str) -> type[Generator]:
    if name not in GENERATORS:
        raise InputError(f"There is no generator named {name!r}. Choose one of: {', '.join(GENERATORS)}.")
    return GENERATORS[name]
