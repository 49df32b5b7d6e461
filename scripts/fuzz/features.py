# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The constructs that a generated program may use."""

import enum
import random


class Feature(enum.Enum):
    """A construct, and the share of cases that may use it."""

    PLAIN = "small functions of plain arithmetic, in the shapes that get optimised", 0.45
    EFFECTS = "traced calls among operands and statements", 0.8
    SHORT_CIRCUIT = "calls under &&, ||, ?: and comma", 0.7
    ASSIGNMENTS = "assignments and increments inside expressions", 0.4
    LOOPS = "for, while and do, with break, continue and calls in headers", 0.6
    SWITCH = "switch, with fallthrough", 0.35
    GOTO = "goto forward, backward and into a loop", 0.25
    EARLY_RETURNS = "returns from nested statements", 0.6
    SHADOWING = "locals that hide locals, parameters, members and globals", 0.4
    REFERENCES = "reference parameters and locals", 0.4
    ALIASES = "references to what the calls change, or to what must not be read", 0.15
    CONST = "const locals and parameters", 0.5
    STRUCTS = "struct values", 0.35
    TEMPORARIES = "temporaries bound to const references", 0.3
    POINTERS = "addresses of locals handed down", 0.35
    ARRAYS = "local arrays", 0.3
    WIDTHS = "narrow, wide and signed integers, and implicit conversions", 0.5
    NARROW_INTEGERS = "narrow operands whose promotion to int decides the result", 0.12
    INT128 = "128-bit integers", 0.08
    BIT_FIELDS = "bit-fields that are read, stepped and assigned among operands", 0.12
    FLOATS = "float and double", 0.3
    MEMBERS = "member functions that recurse on other objects", 0.2
    TEMPLATES = "templates with several instantiations", 0.2
    NESTED_CYCLES = "one cycle calling another", 0.2
    INVARIANTS = "parameters handed on unchanged", 0.5
    COUNTERS = "parameters that count up", 0.4
    TAIL_CALLS = "tail calls", 0.4
    REDUCTIONS = "sums, products, minima, maxima and searches of results", 0.25
    DEEP_CHAINS = "chains deep enough to overflow into the arena", 0.12
    HOST_DEVICE = "__host__ __device__ functions", 0.06
    OBJECTS = "objects with traced constructors and destructors", 0.1
    IMPLICIT_CODE = "effects in code that is not written where it runs", 0.12
    VALUE_CLASSES = "classes with a memberwise copy constructor", 0.08
    ODD_OBJECTS = "move-only and over-aligned objects", 0.1
    PACKS = "parameter packs, in plain functions", 0.05
    RANGE_FOR = "range-based for", 0.08
    INITIALISERS = "if and switch with initialisers", 0.1
    BINDINGS = "structured bindings", 0.06
    STATICS = "static locals", 0.06
    LOCAL_TYPES = "local classes, enumerations and aliases", 0.06
    DEFAULT_ARGUMENTS = "default arguments", 0.1
    LAMBDAS = "local lambdas, some of which call the enclosing function", 0.15
    SELF_PASSING = "generic lambdas that are passed to themselves", 0.02
    IF_CONSTEXPR = "if constexpr", 0.08
    MACROS = "macros that hide calls, returns, loops and names", 0.08
    CONDITIONALS = "#if in a body", 0.05
    CONFIGURATIONS = "functions, types and constants that #if defines in two ways", 0.08
    PRAGMAS = "pragmas and macros whose meaning depends on their position", 0.05
    CONSTEXPR = "constexpr functions, also run by the compiler", 0.04
    MUTUAL = "mutual recursion", 0.1
    VIRTUAL = "virtual cycles, with several bases and abstract classes", 0.06
    HANDLERS = "cycles through tables of function pointers", 0.05
    CONSTRUCTORS = "constructors that recurse in their body and their initialisers", 0.04
    DESTRUCTORS = "destructors that delete, directly or through a member or a base", 0.04
    DISPATCHERS = "lambdas and functors that a dispatcher calls", 0.05
    INSTANCES = "cycles through different template arguments", 0.04

    def __init__(self, summary: str, share: float) -> None:
        self.summary = summary
        self.share = share

    @property
    def flag(self) -> str:
        return self.name.lower().replace("_", "-")


Features = frozenset[Feature]

_NEED_DEVICE_STATE = {
    *(Feature.EFFECTS, Feature.OBJECTS, Feature.ODD_OBJECTS, Feature.STATICS),
    *(Feature.IMPLICIT_CODE, Feature.CONFIGURATIONS),
}
_IN_PLAIN_FUNCTIONS = {
    *(Feature.PLAIN, Feature.EFFECTS, Feature.SHADOWING, Feature.PACKS, Feature.TEMPLATES),
    *(Feature.NARROW_INTEGERS, Feature.INT128, Feature.BIT_FIELDS, Feature.ALIASES),
    *(Feature.IMPLICIT_CODE, Feature.CONFIGURATIONS, Feature.PRAGMAS, Feature.MUTUAL),
}
_NOT_THROUGH_POINTERS = {
    *(Feature.TEMPLATES, Feature.DEFAULT_ARGUMENTS, Feature.HOST_DEVICE, Feature.CONSTEXPR),
}
# A null from a full heap would depend on the order of threads.
_NOT_IN_LIFETIMES = {Feature.DEEP_CHAINS, Feature.TAIL_CALLS, Feature.REDUCTIONS, Feature.MACROS}
_OWN_SHAPES = (Feature.CONSTRUCTORS, Feature.DESTRUCTORS, Feature.DISPATCHERS, Feature.INSTANCES)
_NOT_CONSTANT = {
    Feature.GOTO,
    Feature.FLOATS,
    Feature.VIRTUAL,
    Feature.SELF_PASSING,
    Feature.CONDITIONALS,
    # In a constant, nvcc does not let a step wrap a narrow signed integer.
    Feature.NARROW_INTEGERS,
}


def draw_features(rng: random.Random, allowed: Features, forced: Features) -> Features:
    """Pick a few for one case, so that one refused construct hides no others."""
    chosen = ({f for f in Feature if rng.random() < f.share} & allowed) | forced
    if Feature.PLAIN in chosen:
        return frozenset(chosen & _IN_PLAIN_FUNCTIONS)
    if shapes := sorted(chosen.intersection(_OWN_SHAPES), key=_OWN_SHAPES.index):
        chosen -= {*shapes, Feature.HANDLERS, *_NOT_THROUGH_POINTERS}
        chosen.add(rng.choice([shape for shape in shapes if shape in forced] or shapes))
    if chosen & {Feature.CONSTRUCTORS, Feature.DESTRUCTORS}:
        chosen -= _NOT_IN_LIFETIMES
    if Feature.HANDLERS in chosen:
        chosen -= _NOT_THROUGH_POINTERS
    if chosen & {Feature.HOST_DEVICE, Feature.CONSTEXPR}:
        chosen -= _NEED_DEVICE_STATE
    if Feature.CONSTEXPR in chosen:
        chosen -= _NOT_CONSTANT
    return frozenset(chosen)
