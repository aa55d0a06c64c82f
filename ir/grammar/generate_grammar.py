"""Turns SPIRV-Headers' JSON grammar and our table of effects into C tables.

Usage: generate_grammar.py NEWER_NAMES EFFECTS HEADERS_DIR OUTPUT_DIR
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

UNLISTED = ["READS", "WRITES", "OBSERVABLE", "CLOBBERS", "CONVERGENT"]

# Other sets take ids alone, so they need no grammar.
EXT_SETS = {
    "EXT_SET_GLSL": ("GLSL.", "extinst.glsl.std.450.grammar.json"),
    "EXT_SET_OPENCL": ("OpenCL.", "extinst.opencl.std.100.grammar.json"),
    "EXT_SET_OPENCL_DEBUG": ("", "extinst.opencl.debuginfo.100.grammar.json"),
    "EXT_SET_OLD_DEBUG": ("", "extinst.debuginfo.grammar.json"),
}

FORM_OF_KIND = {
    "LiteralString": "FORM_STRING",
    "LiteralContextDependentNumber": "FORM_NUMBER",
    "LiteralExtInstInteger": "FORM_EXT_NUMBER",
    "LiteralSpecConstantOpInteger": "FORM_EMBEDDED_OPCODE",
    "PairIdRefIdRef": "FORM_ID_ID_PAIR",
    "PairIdRefLiteralInteger": "FORM_ID_WORD_PAIR",
    "PairLiteralIntegerIdRef": "FORM_CASE_PAIR",
}
FORM_OF_CATEGORY = {"Id": "FORM_ID", "ValueEnum": "FORM_VALUE_ENUM", "BitEnum": "FORM_BIT_ENUM"}
QUANTIFIERS = {"": "QUANTIFIER_ONE", "?": "QUANTIFIER_OPTIONAL", "*": "QUANTIFIER_ANY"}
RESULT_TRAITS = {"IdResultType": "HAS_TYPE", "IdResult": "HAS_RESULT"}

# Past every real opcode and enumerant, yet within an opcode's 16 bits.
FIRST_STAND_IN = 0xFF00

INDEXED_VALUES = 96
MAX_USUAL_FIXED = 7  # UsualOperands.ids has a bit for each, and one for all that follow.
ANY_COUNT = 0xFFFF


def content_lines(path: Path) -> list[str]:
    return [line.partition("#")[0].strip() for line in path.read_text().splitlines()]


def read_effects(path: Path) -> dict[str, list[str]]:
    effects: dict[str, list[str]] = {}
    traits: list[str] = []
    for line in content_lines(path):
        if line.startswith("["):
            traits = line.strip("[]").split()
            continue
        for name in line.split():
            if name in effects or not re.fullmatch(r"[\w.]+", name):
                sys.exit(f"{path}: {name} is listed twice, or is not a plain name")
            effects[name] = traits
    return effects


def kind_constant(kind: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", kind)
    return "OPERAND_KIND_" + words.upper()


def value_of(item: Json) -> int:
    return int(str(item.get("opcode", item.get("value"))), 0)


def version_of(item: Json) -> str:
    version = item.get("version", "None" if item.get("extensions") else "1.0")
    if version == "None":
        return "UINT32_MAX"
    major, minor = version.split(".")
    return hex(int(major) << 16 | int(minor) << 8)


def merge_aliases(items: list[Json]) -> list[Json]:
    """One item per name, sorted by value. Those of one value share their extensions."""
    extensions: dict[int, list[str]] = {}
    for item in items:
        known = extensions.setdefault(value_of(item), [])
        known += [name for name in item.get("extensions", []) if name not in known]
    merged = [
        {**item, "name": name, "extensions": extensions[value_of(item)]}
        for item in items
        for name in [item.get("opname", item.get("enumerant")), *item.get("aliases", [])]
    ]
    return sorted(merged, key=value_of)


class Tables:
    def __init__(self, core: Json, effects: dict[str, list[str]]) -> None:
        self.effects = effects
        self.categories = {kind["kind"]: kind["category"] for kind in core["operand_kinds"]}
        self.enumerations = {
            kind["kind"]: merge_aliases(kind["enumerants"])
            for kind in core["operand_kinds"]
            if "enumerants" in kind
        }
        self.capability_values = {
            item["name"]: value_of(item) for item in self.enumerations["Capability"]
        }
        self.entries = ["{0}"]
        self.operands: list[str] = []
        self.capabilities: list[int] = []
        self.extensions: list[int] = []
        self.text = bytearray()
        self.text_offsets: dict[str, int] = {}

    def text_offset(self, text: str) -> int:
        if text not in self.text_offsets:
            self.text_offsets[text] = len(self.text)
            self.text += text.encode() + b"\0"
        return self.text_offsets[text]

    def form(self, operand: Json) -> str:
        kind = operand["kind"]
        category = self.categories.get(kind, "")
        return FORM_OF_KIND.get(kind, FORM_OF_CATEGORY.get(category, "FORM_WORD"))

    def traits(self, prefix: str, item: Json, items: list[Json]) -> list[str]:
        if item["name"].startswith("OpType"):
            return ["TYPE"]
        names = (prefix + other["name"] for other in items if other["opcode"] == item["opcode"])
        return next((self.effects[name] for name in names if name in self.effects), UNLISTED)

    def plain_value_limit(self, kind: str) -> int:
        """Each value below this is known, and brings no parameters."""
        if self.categories[kind] == "BitEnum":
            return 1
        plain = {value_of(item) for item in self.enumerations[kind] if "parameters" not in item}
        return next(value for value in range(256) if value not in plain or value == 255)

    def usual_operands(self, operands: list[Json]) -> str:
        required = sum("quantifier" not in operand for operand in operands)
        ids, count, in_pairs, enum_index, enum_limit = 0, 0, False, 0, 0
        for index, operand in enumerate(operands[:MAX_USUAL_FIXED]):
            form, quantifier = self.form(operand), operand.get("quantifier", "")
            if operand["kind"] in self.enumerations and index < required and not enum_limit:
                enum_index, enum_limit = index, self.plain_value_limit(operand["kind"])
                if not enum_limit:
                    break
            elif form not in ("FORM_ID", "FORM_WORD", "FORM_ID_ID_PAIR"):
                break
            if quantifier == "*":
                ids |= 0 if form == "FORM_WORD" else 0xFF << index & 0xFF
                count, in_pairs = ANY_COUNT, form == "FORM_ID_ID_PAIR"
                break
            if form == "FORM_ID_ID_PAIR":
                break
            ids |= (form == "FORM_ID") << index
            count += 1
        return f"{{{count}, {required}, {ids}, {enum_index}, {enum_limit}, {int(in_pairs)}}}"

    def add_entry(self, item: Json, traits: list[str]) -> None:
        listed = item.get("operands", item.get("parameters", []))
        traits = traits + [RESULT_TRAITS[o["kind"]] for o in listed if o["kind"] in RESULT_TRAITS]
        operands = [operand for operand in listed if operand["kind"] not in RESULT_TRAITS]
        capabilities = [
            self.capability_values[name]
            for name in item.get("capabilities", [])
            if name in self.capability_values
        ]
        fields = [
            value_of(item),
            " | ".join(f"TRAIT_{trait}" for trait in traits) or 0,
            self.text_offset(item["name"]),
            version_of(item),
            len(self.operands),
            len(self.capabilities),
            len(self.extensions),
            len(operands),
            len(capabilities),
            len(item["extensions"]),
            int(item["lastVersion"].split(".")[1]) + 1 if "lastVersion" in item else 0,
            self.usual_operands(operands),
        ]
        self.entries.append("{" + ", ".join(map(str, fields)) + "}")
        for operand in operands:
            kind = kind_constant(operand["kind"]) if operand["kind"] in self.enumerations else 0
            quantifier = QUANTIFIERS[operand.get("quantifier", "")]
            self.operands.append(f"{{{self.form(operand)}, {quantifier}, {kind}}}")
        self.capabilities += capabilities
        self.extensions += [self.text_offset(name) for name in item["extensions"]]

    def add_range(self, name: str, items: list[Json], effects_prefix: str) -> str:
        first = len(self.entries)
        for item in items:
            traits = self.traits(effects_prefix, item, items) if effects_prefix else []
            self.add_entry(item, traits)
        values = list(map(value_of, items))
        places = [values.index(v) + 1 if v in values else 0 for v in range(INDEXED_VALUES)]
        index = ", ".join(map(str, places))
        return f"{{{first}, {len(items)}, {self.text_offset(name)}, {{{index}}}}}"

    def add_opcodes(self, instructions: list[Json]) -> list[str]:
        places: dict[int, int] = {}
        for item in instructions:
            if value_of(item) not in places:
                places[value_of(item)] = len(self.entries)
                self.add_entry(item, self.traits("", item, instructions))
        return [f"[{opcode}] = {place}" for opcode, place in places.items()]


def c_array(declaration: str, items: list[Any]) -> str:
    return f"const {declaration} = {{\n" + "".join(f"    {item},\n" for item in items) + "};\n"


def tables_source(tables: Tables, core: Json, headers: Path) -> str:
    opcodes = tables.add_opcodes(merge_aliases(core["instructions"]))
    kinds = [tables.add_range(kind, items, "") for kind, items in tables.enumerations.items()]
    ext_sets = []
    for ext_set, (prefix, file) in EXT_SETS.items():
        items = merge_aliases(json.loads((headers / file).read_text())["instructions"])
        ext_sets.append(f"[{ext_set}] = {tables.add_range(ext_set, items, prefix)}")
    return "\n".join(
        [
            '#include "ir/grammar/grammar_tables.h"\n',
            c_array("GrammarEntry grammar_entries[]", tables.entries),
            c_array("GrammarOperand grammar_operands[]", tables.operands),
            c_array("uint16_t grammar_opcode_entries[GRAMMAR_OPCODE_LIMIT]", opcodes),
            c_array("GrammarRange grammar_kinds[OPERAND_KIND_COUNT]", kinds),
            c_array("GrammarRange grammar_ext_sets[EXT_SET_OTHER + 1]", ext_sets),
            c_array("uint16_t grammar_capabilities[]", tables.capabilities),
            c_array("uint32_t grammar_extensions[]", tables.extensions),
            c_array("char grammar_text[]", list(tables.text)),
        ]
    )


def names_header(tables: Tables, core: Json, headers: Path, newer_names: list[str]) -> str:
    known = set(re.findall(r"\w+", (headers / "spirv.h").read_text()))
    known |= set(map(kind_constant, tables.enumerations))
    missing = [name for name in newer_names if name not in known]
    opcode_limit = max(map(value_of, core["instructions"])) + 1
    return "\n".join(
        [
            "#pragma once",
            "#include <spirv/unified1/spirv.h>",
            f"#define GRAMMAR_OPCODE_LIMIT {opcode_limit}",
            f"#define GRAMMAR_INDEXED_VALUES {INDEXED_VALUES}",
            "typedef enum OperandKind {",
            *(f"    {kind_constant(kind)}," for kind in tables.enumerations),
            "    OPERAND_KIND_COUNT\n} OperandKind;",
            *(f"#define {name} {value}" for value, name in enumerate(missing, FIRST_STAND_IN)),
            "",
        ]
    )


def main() -> None:
    newer_names, effects, headers, output = map(Path, sys.argv[1:])
    core = json.loads((headers / "spirv.core.grammar.json").read_text())
    tables = Tables(core, read_effects(effects))
    names = " ".join(content_lines(newer_names)).split()
    output.mkdir(parents=True, exist_ok=True)
    (output / "grammar_tables.c").write_text(tables_source(tables, core, headers))
    (output / "grammar_names.h").write_text(names_header(tables, core, headers, names))


if __name__ == "__main__":
    main()
