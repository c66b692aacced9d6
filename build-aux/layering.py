#!/usr/bin/env python3
"""Checks the rules that docs/architecture.md gives for the folders, files and type names.

Usage: layering.py SOURCE_FOLDER BUILD_FOLDER
"""

import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

LAYERS = ["base", "kernel", "references", "backends", "suites", "reports", "harness"]
COMPLETED_BY_EACH_BACKEND = {"Context", "Binary", "Memory"}

Texts = dict[Path, str]
Need = tuple[Path, Path, str]  # a file, the file that it needs, and how
Step = tuple[Path, str]  # a file, and how it needs the next
Graph = dict[Path, dict[Path, Step]]
Tokens = tuple[str, ...]


def includes(texts: Texts) -> Iterator[Need]:
    """Yields (file, included file, how) for each include of one of the project's files."""
    for file, text in texts.items():
        for name in re.findall(r'^\s*#\s*include\s*"([^"]+)"', text, re.M):
            beside = Path(os.path.normpath(file.parent / name))
            included = beside if beside in texts else Path(name)
            if len(included.parts) > 1:
                yield file, included, f"includes {included}"


def newest_object(build: Path, file: Path) -> Path | None:
    """Automake may put a target's name before an object's, and libtool puts its own in .libs."""
    patterns = [f"{folder}{prefix}{file.stem}.o" for folder in ("", ".libs/") for prefix in ("", "*-")]
    found = [path for pattern in patterns for path in (build / file.parent).glob(pattern)]
    return max(found, key=os.path.getmtime) if found else None


def symbol_uses(files: Iterable[Path], build: Path) -> Iterator[Need]:
    """Yields (file, defining file, how) for each symbol that one object takes from another."""
    # A backend may have been left out of the build.
    objects = {obj: file for file in files if file.suffix == ".c" and (obj := newest_object(build, file))}
    if not objects:
        sys.exit(f"{build} holds no object files; build first")
    definers, uses = defaultdict(list), []
    table = subprocess.check_output(["nm", "-gAP", *objects], text=True)
    for path, symbol, kind in re.findall(r"^(.+): (\S+) (\w)", table, re.M):
        if kind == "U":
            uses.append((objects[Path(path)], symbol))
        else:
            definers[symbol].append(objects[Path(path)])
    for file, symbol in uses:
        # Two modules may each have a symbol of one name.
        nearest = [definer for definer in definers[symbol] if definer.parent == file.parent]
        for definer in nearest or definers[symbol]:
            yield file, definer, f"uses {symbol} from {definer}"


def subfolder(file: Path, layer: str) -> str | None:
    return file.parts[1] if file.parts[0] == layer and len(file.parts) > 2 else None


def broken_rule(file: Path, needed: Path) -> str | None:
    layer, needed_layer = file.parts[0], needed.parts[0]
    if needed_layer not in LAYERS[: LAYERS.index(layer) + 1]:
        return f"{layer}/ may not depend on {needed_layer}/"
    if (layer, needed_layer) == ("backends", "references"):
        return "a backend may not depend on the references that judge it"
    suite = subfolder(file, "suites")
    if suite and subfolder(needed, "suites") not in (None, "lib", suite):
        return "a suite may not depend on another suite; what they share belongs in suites/lib/"
    if layer == "suites" and subfolder(needed, "backends"):
        return "a suite may not depend on one API's folder"
    return None


def wrong_directions(needs: list[Need]) -> Iterator[str]:
    reported = set()
    for file, needed, how in needs:
        rule = broken_rule(file, needed)
        if rule and (file, needed.with_suffix("")) not in reported:
            reported.add((file, needed.with_suffix("")))
            yield f"{file} {how}, but {rule}"


def circles(needs: list[Need]) -> Iterator[str]:
    """Reports the shortest circle through each file that is in no circle reported so far."""
    graph: Graph = defaultdict(dict)
    for file, needed, how in needs:
        module, other = file.with_suffix(""), needed.with_suffix("")
        if module != other:
            graph[module].setdefault(other, (file, how))
    found = filter(None, (shortest_circle(graph, module) for module in sorted(graph)))
    reported: set[Path] = set()
    for circle in sorted(found, key=len):
        modules = {file.with_suffix("") for file, _ in circle}
        if not modules & reported:
            reported |= modules
            steps = "".join(f"\n    {file} {how}" for file, how in circle)
            yield f"these files need each other in a circle:{steps}"


def shortest_circle(graph: Graph, start: Path) -> list[Step] | None:
    routes: dict[Path, list[Step]] = {start: []}
    queue = [start]
    for module in queue:
        for other, step in graph[module].items():
            if other == start:
                return routes[module] + [step]
            if other not in routes:
                routes[other] = routes[module] + [step]
                queue.append(other)
    return None


def type_definitions(text: str) -> Iterator[tuple[str, Tokens]]:
    """Yields (name, tokens) for each typedef, and each struct, union or enum with a tag and a body."""
    code = re.sub(r'/\*.*?\*/|//[^\n]*|"(\\.|[^"\\\n])*"|\'(\\.|[^\'\\\n])+\'', " ", text, flags=re.S)
    for start in re.finditer(r"\btypedef\b|\b(?:struct|union|enum)\s+(\w+)\s*\{", code):
        tokens, outside, depth = [], [], 0
        for token in re.findall(r"\w+|\S", code[start.start() :]):
            if token == ";" and depth == 0:
                break
            tokens.append(token)
            depth += (token in "{[") - (token in "}]")
            if depth == 0 and token not in "}]":
                outside.append(token)
        declaration = " ".join(outside).split(" __attribute__")[0]
        if start[1]:
            if start[1] not in COMPLETED_BY_EACH_BACKEND:
                yield start[1], tuple(tokens)
        # In `typedef struct Name Name`, it is the struct's body that gives the meaning.
        elif not re.fullmatch(r"typedef (struct|union|enum) (\w+) \2", declaration):
            pointer, other = re.findall(r"\( \* (\w+) \)|(\w+)(?: \( (?!\*)|$)", declaration)[0]
            yield pointer or other, tuple(tokens)


def reused_type_names(texts: Texts) -> Iterator[str]:
    meanings: dict[str, dict[Tokens, Path]] = defaultdict(dict)
    for file, text in texts.items():
        for name, tokens in type_definitions(text):
            meanings[name].setdefault(tokens, file)
    for name, files in sorted(meanings.items()):
        if len(files) > 1:
            yield f"the type name {name} has different meanings in {', '.join(map(str, files.values()))}"


def main(source: Path, build: Path) -> int:
    paths = sorted(path for layer in LAYERS for path in (source / layer).rglob("*.[ch]"))
    texts = {path.relative_to(source): path.read_text(encoding="utf-8") for path in paths}
    needs = [*includes(texts), *symbol_uses(texts, build)]
    problems = [*wrong_directions(needs), *circles(needs), *reused_type_names(texts)]
    for problem in problems:
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*map(Path, sys.argv[1:])))
