#include "unit.h"

#include "text/html.h"
#include "text/tex.h"

#include <libxml/parser.h>

static const char *html_of(BwArena *arena, const char *tex) {
    BwBuffer out = {0};
    bw_put_html(&out, bw_from_tex(arena, bw_str(tex), NULL, NULL));
    return bw_buffer_finish(&out, arena);
}

static void formulas_become_mathml(void **state) {
    static const char *const cases[][2] = {
        {"$x^23$", "<mrow><msup><mi>x</mi><mn>2</mn></msup><mn>3</mn></mrow>"},
        {"\\(a_i^{n-1}\\)",
         "<msubsup><mi>a</mi><mi>i</mi><mrow><mi>n</mi><mo>−</mo><mn>1</mn></mrow></msubsup>"},
        {"$\\frac12$", "<mfrac><mn>1</mn><mn>2</mn></mfrac>"},
        {"${a\\over 1.5}$", "<mfrac><mi>a</mi><mn>1.5</mn></mfrac>"},
        {"$\\binom nk$", "<mrow><mo>(</mo><mfrac "
                         "linethickness=\"0\"><mi>n</mi><mi>k</mi></mfrac><mo>)</mo></mrow>"},
        {"$\\sqrt[3]{x}$", "<mroot><mi>x</mi><mn>3</mn></mroot>"},
        {"\\ensuremath{\\alpha<\\Omega}",
         "<mrow><mi>α</mi><mo>&lt;</mo><mi mathvariant=\"normal\">Ω</mi></mrow>"},
        {"$\\mathbb{R}{\\cal L}\\mathfrak g$", "<mrow><mi>ℝ</mi><mi>ℒ</mi><mi>𝔤</mi></mrow>"},
        {"$T_\\mathrm{eff}$", "<msub><mi>T</mi><mi>eff</mi></msub>"},
        {"$\\sum\\limits_i$", "<msub><mo>∑</mo><mi>i</mi></msub>"},
        {"$\\left\\{x\\right.^2$", "<msup><mrow><mo>{</mo><mi>x</mi></mrow><mn>2</mn></msup>"},
        {"$\\not\\in\\text{a <b>}$", "<mrow><mo>∉</mo><mtext>a &lt;b&gt;</mtext></mrow>"},
        {"$\\begin{pmatrix}a&b\\\\c\\end{pmatrix}$",
         "<mrow><mo>(</mo><mtable><mtr><mtd><mi>a</mi></mtd><mtd><mi>b</mi></mtd></"
         "mtr><mtr><mtd><mi>c</mi></mtd></mtr></mtable><mo>)</mo></mrow>"},
    };
    for (size_t i = 0; i < BW_COUNT(cases); i++)
        assert_string_equal(html_of(*state, cases[i][0]),
                            bw_arena_format(*state, "<math>%s</math>", cases[i][1]));
}

static void other_tex_keeps_its_text(void **state) {
    static const char *const cases[][2] = {
        {"CO$_2$", "CO<sub>2</sub>"},
        {"$\\R^n$", "R<sup>n</sup>"},
        {"$5 or $10", "$5 or $10"},
        {"\\emph{{$k$}-means} a", "<i><math><mi>k</mi></math>-means</i> a"},
    };
    for (size_t i = 0; i < BW_COUNT(cases); i++)
        assert_string_equal(html_of(*state, cases[i][0]), cases[i][1]);
}

static void a_formula_past_the_limit_of_depth_is_text(void **state) {
    const char *formula = "x";
    for (size_t depth = 1; depth <= 50; depth++) {
        formula = bw_arena_format(*state, "\\sqrt{%s}", formula);
        const char *html = html_of(*state, bw_arena_format(*state, "$%s$", formula));
        assert_non_null(strchr(html, 'x'));
        assert_int_equal(bw_starts(html, "<math>"), depth < 40);
    }
}

static void assert_arities(const xmlNode *node) {
    for (; node; node = node->next) {
        const char *name = (const char *)node->name;
        if (bw_is_listed(name, "msub msup mfrac mroot mover munder msubsup"))
            assert_int_equal(xmlChildElementCount((xmlNode *)node),
                             bw_same(name, "msubsup") ? 3 : 2);
        assert_arities(node->children);
    }
}

static void any_formula_is_well_formed(void **state) {
    static const char *const tokens[] = {"x",
                                         "12",
                                         "^",
                                         "_",
                                         "{a}",
                                         "{b+c}",
                                         "{}",
                                         "<",
                                         "&",
                                         "\\\\",
                                         "'",
                                         " ",
                                         "é",
                                         "\\frac",
                                         "\\sqrt",
                                         "[2]",
                                         "\\left(",
                                         "\\right)",
                                         "\\over ",
                                         "\\choose ",
                                         "\\hat",
                                         "\\rm ",
                                         "\\mathbb",
                                         "\\text",
                                         "\\limits",
                                         "\\not",
                                         "\\log ",
                                         "\\!",
                                         "\\begin{cases}",
                                         "\\end{cases}",
                                         "\\big",
                                         "\\overset",
                                         "{\\bf y^2}"};
    size_t formulas = 0;
    for (uint64_t seed = 0; seed < 20000; seed++) {
        BwBuffer tex = {0};
        bw_put(&tex, "$");
        for (uint64_t i = 0; i <= seed % 7; i++)
            bw_put(&tex, tokens[bw_combine(seed, i) % BW_COUNT(tokens)]);
        bw_put(&tex, "$");
        const char *html =
            bw_arena_format(*state, "<p>%s</p>", html_of(*state, bw_buffer_finish(&tex, *state)));
        xmlDoc *document = xmlReadMemory(html, (int)strlen(html), NULL, "UTF-8", 0);
        assert_non_null(document);
        assert_arities(xmlDocGetRootElement(document));
        formulas += strstr(html, "<math>") != NULL;
        xmlFreeDoc(document);
        bw_arena_clear(*state);
    }
    assert_true(formulas > 4000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(formulas_become_mathml),
        ARENA_TEST(other_tex_keeps_its_text),
        ARENA_TEST(a_formula_past_the_limit_of_depth_is_text),
        ARENA_TEST(any_formula_is_well_formed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
