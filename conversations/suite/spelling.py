"""Where a tool's schema wants text, an unquoted number keeps the spelling that it was given."""

from tooljudge.conversations.base.record import Json, JsonObject
from tooljudge.conversations.base.yamlfile import Document, Loc
from tooljudge.conversations.model.dialects import NAMED_SUBSCHEMAS, SUBSCHEMAS
from tooljudge.conversations.model.schemas import Shape

_OTHER_KEYWORDS = (
    "type description title required enum const default format pattern minimum maximum "
    "exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems uniqueItems multipleOf"
)
_KEYWORDS = {
    word.casefold(): word for word in (*SUBSCHEMAS, *NAMED_SUBSCHEMAS, *_OTHER_KEYWORDS.split())
}


def spelled_schema(document: Document, schema: Json, loc: Loc) -> Json:
    """Also mends the letter case of keywords, which a validator would silently ignore."""
    if isinstance(schema, list):
        return [spelled_schema(document, part, (*loc, at)) for at, part in enumerate(schema)]
    if not isinstance(schema, dict):
        return schema
    written: dict[str, str] = {_KEYWORDS.get(key.casefold()) or key: key for key in schema}
    if len(written) < len(schema):
        raise document.error(loc, "a schema keyword is repeated in another case", "Keep one.")
    mended = {word: schema[key] for word, key in written.items()}
    if "type" in mended:
        mended["type"] = _type_name(mended["type"])
    for word, value in mended.items():
        place = (*loc, written[word])
        if word in SUBSCHEMAS:
            mended[word] = spelled_schema(document, value, place)
        elif word in NAMED_SUBSCHEMAS and isinstance(value, dict):
            mended[word] = {
                name: spelled_schema(document, part, (*place, name)) for name, part in value.items()
            }
        elif word in ("description", "title", "pattern", "required"):
            mended[word] = value if isinstance(value, bool) else _texts(document, value, place)
        elif word in ("enum", "const", "default") and _wants_text(Shape.of(mended)):
            mended[word] = _texts(document, value, place)
    return mended


def spelled_arguments(document: Document, value: Json, schema: JsonObject, loc: Loc) -> Json:
    """`value` may hold matchers."""

    def spell(value: Json, shape: Shape, loc: Loc) -> Json:
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, int | float):
            return document.spelling(loc, value) if _wants_text(shape) else value
        if isinstance(value, list):
            return [spell(item, shape.item(at), (*loc, at)) for at, item in enumerate(value)]
        return {key: member(key, item, shape, (*loc, key)) for key, item in value.items()}

    def member(key: str, value: Json, shape: Shape, loc: Loc) -> Json:
        if key in ("$text", "$contains", "$date", "$pattern"):
            return _texts(document, value, loc)
        if key == "$any_of" and isinstance(value, list):
            return [spell(item, shape, (*loc, at)) for at, item in enumerate(value)]
        if key in ("$optional", "$any", "$unordered", "$example"):
            return spell(value, shape, loc)
        return spell(value, shape.member(key), loc)

    return spell(value, Shape.of(schema), loc)


def _texts(document: Document, value: Json, loc: Loc) -> Json:
    if isinstance(value, list):
        return [_texts(document, item, (*loc, at)) for at, item in enumerate(value)]
    return document.spelling(loc, value) if isinstance(value, int | float) else value


def _type_name(written: Json) -> Json:
    if isinstance(written, list):
        return [_type_name(each) for each in written]
    if written is None:
        return "null"
    return written.lower() if isinstance(written, str) else written


def _wants_text(shape: Shape) -> bool:
    return shape.types - {"null"} == {"string"}
