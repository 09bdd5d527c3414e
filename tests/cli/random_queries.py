"""Small random datasets, and random queries that have exactly one right answer on them."""

PREFIX = "PREFIX : <urn:x:> "
VARIABLES = ["?a", "?b", "?c", "?d", "?e"]
NODES = [":n0", ":n1", ":n2", ":n3"]
PREDICATES = [":p", ":q", ":r"]
LITERALS = ["1", "2", '"x"']
XSD = "http://www.w3.org/2001/XMLSchema#"


def dataset(random):
    """N-Quads. Queries compare with 40 where the data has 40.0: equal, but not the same term."""
    nodes = [f"<urn:x:{node[1:]}>" for node in NODES]
    values = [f'"1"^^<{XSD}integer>', f'"2"^^<{XSD}integer>', f'"40.0"^^<{XSD}decimal>', '"x"']
    quads = {
        f"{random.choice(nodes)} <urn:x:{random.choice('ppqqr')}> "
        f"{random.choice(nodes * 2 + values)} {graph} .\n"
        for graph, count in (("", 26), ("<urn:x:n0>", 10), ("<urn:x:g>", 7))
        for _ in range(count)
    }
    return "".join(sorted(quads))


class Generator:
    """Methods that make patterns give the text, and the variables that it brings into scope."""

    def __init__(self, random):
        self.random = random
        self.pick = random.choice

    def chance(self, probability):
        return self.random.random() < probability

    def some(self, items, most):
        return self.random.sample(sorted(items), self.random.randint(1, min(most, len(items))))

    def constant(self):
        return self.pick(NODES + LITERALS)

    def variable(self, scope):
        return self.pick(sorted(scope) if scope and self.chance(0.85) else VARIABLES)

    def path(self, depth=2):
        if not depth or self.chance(0.3):
            return self.pick(PREDICATES)
        forms = "({}/{})", "({}|{})", "(^{})", "({}*)", "({}+)", "({}?)", "(!:p)", "(!(:q|^:r))"
        return self.pick(forms).format(self.path(depth - 1), self.path(depth - 1))

    def triple(self):
        subject = self.pick(VARIABLES[:3] if self.chance(0.88) else NODES)
        value = self.pick(VARIABLES) if self.chance(0.88) else self.constant()
        if self.chance(0.08):
            predicate = self.pick(["?e", "?v"])
        else:
            predicate = self.path() if self.chance(0.15) else self.pick(PREDICATES)
        terms = subject, predicate, value
        return " ".join(terms) + " .", {term for term in terms if term.startswith("?")}

    def condition(self, scope, depth=2):
        x, y = self.variable(scope), self.variable(scope)
        if depth and self.chance(0.3):
            form = self.pick(["({} && {})", "({} || {})", "({} || {})", "(!{})"])
            return form.format(self.condition(scope, depth - 1), self.condition(scope, depth - 1))
        if depth and self.chance(0.25):
            return f"({self.pick(['', 'NOT '])}EXISTS {self.probe(scope, depth - 1)})"
        c, d = self.constant(), self.constant()
        return "(%s)" % self.pick([
            f"{x} = {c}", f"{x} = {y}", f"{x} = 40", f"sameTerm({x}, {y})", f"sameTerm({c}, {x})",
            f"{x} != {c}", f"{x} != {y}", f"BOUND({x})", f"BOUND({x})", f"!BOUND({x})", f"{x} > 1",
            f"isIRI({x})", f"isIRI({x})", f"{x} IN ({c}, {d}, 40)", f"{x} NOT IN ({c})",
            f"STR({x}) <= STR({y})", f"COALESCE({x}, {c}) != {d}",
        ])

    def probe(self, scope, depth):
        """The standard leaves open what BIND, MINUS and subselects mean in EXISTS, so it has none."""
        form = self.pick(["{0}", "{0}", "{0} {1}", "{{ {0} }} UNION {{ {1} }}", "{0} OPTIONAL {{ {1} }}"])
        text = form.format(self.triple()[0], self.triple()[0])
        return "{ %s }" % (text + f" FILTER{self.condition(scope, depth)}" * self.chance(0.4))

    def bind(self, scope):
        free = sorted(set(VARIABLES) - scope)
        if not free:
            return self.triple()
        x, y, c, target = self.variable(scope), self.variable(scope), self.constant(), self.pick(free)
        test = self.condition(scope, 1)
        value = self.pick([x, c, f"{x} + 1", f"COALESCE({x}, {y})", f"IF({test}, {x}, {c})"])
        return f"BIND({value} AS {target})", {target}

    def values(self):
        names = self.some(VARIABLES, 2)
        rows = [
            " ".join("UNDEF" if self.chance(0.3) else self.constant() for _ in names)
            for _ in range(self.pick([0, 1, 2, 3, 3, 4, 4, 5]))
        ]
        return f"VALUES ({' '.join(names)}) {{ {' '.join(f'({row})' for row in rows)} }}", set(names)

    def element(self, scope, depth):
        kinds = ["triple"] * 4 + ["filter", "filter", "bind", "values"]
        nested = ["optional"] * 3 + ["union", "union", "minus", "group", "graph", "select", "select"]
        kind = self.pick(kinds + nested if depth else kinds)
        if kind == "triple":
            return self.triple()
        if kind == "filter":
            return f"FILTER{self.condition(scope)}", set()
        if kind == "bind":
            return self.bind(scope)
        if kind == "values":
            return self.values()
        if kind == "select":
            text, inner = self.select(depth - 1)
            return "{ %s }" % text, inner
        text, inner = self.group(depth - 1)
        if kind == "union":
            other, more = self.group(depth - 1)
            return f"{text} UNION {other}", inner | more
        if kind == "graph":
            name = self.pick(["?g", "?g", "?a", ":g"])
            return f"GRAPH {name} {text}", inner | {name} - {":g"}
        keyword = {"optional": "OPTIONAL ", "minus": "MINUS ", "group": ""}[kind]
        return keyword + text, set() if kind == "minus" else inner

    def group(self, depth, least=0):
        text, scope = self.triple() if self.chance(0.85) else self.element(set(), depth)
        for _ in range(self.random.randint(least, least + 1)):
            more, names = self.element(scope, depth)
            text, scope = f"{text} {more}", scope | names
        return "{ %s }" % text, scope

    def aggregation(self, scope):
        keys = self.some(scope, 2) if self.chance(0.7) else []
        x, target = self.variable(scope), self.pick(sorted({*VARIABLES, "?m", "?n"} - scope) or ["?z"])
        value = self.pick([
            "COUNT(*)", "COUNT(*)", "COUNT(DISTINCT *)", f"COUNT({x})", f"COUNT(DISTINCT {x})",
            f"SUM(IF(BOUND({x}), 2, 1))", f"MIN(COALESCE({x}, 1))", f"MAX(COALESCE({x}, :n1))",
        ])
        tail = f" GROUP BY {' '.join(keys)}" * bool(keys) + " HAVING(COUNT(*) > 1)" * self.chance(0.2)
        return " ".join([*keys, f"({value} AS {target})"]), tail, [*keys, target]

    def select(self, depth, least=0):
        where, scope = self.group(depth, least)
        if scope and self.chance(0.25):
            head, tail, columns = self.aggregation(scope)
        else:
            columns = sorted(scope) if self.chance(0.5) else self.some(scope or VARIABLES, 3)
            columns = columns or ["?a"]
            head, tail = " ".join(columns), ""
        if self.chance(0.25):
            # With every column a key, tied rows are the same, so the slice has one right answer.
            keys = self.random.sample(columns, len(columns))
            tail += " ORDER BY " + " ".join(f"{self.pick(['ASC', 'DESC'])}({key})" for key in keys)
            tail += f" LIMIT {self.random.randint(1, 6)}" + " OFFSET 1" * self.chance(0.3)
        return f"SELECT {'DISTINCT ' * self.chance(0.25)}{head} {where}{tail}", set(columns)

    def query(self):
        return PREFIX + self.select(self.pick([1, 2, 2, 3]), least=self.pick([1, 1, 2]))[0]
