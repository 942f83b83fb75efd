"""Each spelling is shown to mean what it should by a true step that is proved, and a false one that is not."""

import pytest
from proved_links import atoms, is_proved

# The link with # for the part that differs, that part when it is true and when it is false, and the definitions.
STEPS = [
    (r"\frac{\partial\log Z(w)}{\partial w} = \frac{#}{Z(w)}\frac{\partial Z(w)}{\partial w}", "1", "2", []),
    (r"\nabla_\theta \log p(x;\theta) = \frac{\nabla_# p(x;\theta)}{p(x;\theta)}", r"\theta", "x", []),
    (r"\frac{d}{dx}(f(x)g(x)) = f(x)\frac{dg}{dx}(x) # g(x)\frac{df}{dx}(x)", "+", "-", []),
    (r"\frac{d}{dx} f(g(x)) = f'(#) g'(x)", "g(x)", "x", []),
    (r"\frac{d}{dx} \frac{f(x)}{g(x)} = \frac{f'(x) g(x) # f(x) g'(x)}{g(x)^2}", "-", "+", []),
    (r"\partial_i f(x) = \frac{\partial f}{\partial x_#}(x)", "i", "j", []),
    (r"\nabla_\theta L(\theta^t) = \nabla L(\theta^{#})", "t", "t+1", []),
    (r"\frac{\partial g(0)}{\partial\alpha} = #", "g'(0)", "0", []),
    (r"\frac{\partial f}{\partial x}(x, y) = #", "2 x y", "x^2", ["f(x, y) = x^2 y"]),
    (r"\nabla g(x) = \nabla f(x) # \mu x", "-", "+", [r"g(x) = f(x) - \frac{\mu}{2}\|x\|^2"]),
    (r"\langle \nabla \phi(q), p - q \rangle = \langle #, p - q \rangle", "q", "p", [r"\phi(p) = \frac12 \|p\|^2"]),
    (r"\int (f(x) + g(x)) \, d\mu(x) = \int f(x) \, d\mu(x) + \int g(x) \, d#(x)", r"\mu", r"\nu", []),
    (r"\int f(x) \, d\mu(x) = \int f(#) \, d\mu(y)", "y", "y + 1", []),
    (r"\int_0^1 dx \, x^2 = #", r"\frac13", "x^2", []),
    (r"\sum_{i=1}^n \frac{1}{n-i+#} = \sum_{i=1}^n \frac1i", "1", "2", []),
    (r"\sum_{j=1}^N p(j) \log \frac{p(j)}{q(j)} = KL(#)", "p||q", "q||p", []),
    (r"H(p) = #\sum_{j=1}^N p_j \log p_j", "-", "", []),
]


@pytest.mark.parametrize(("link", "true", "false", "definitions"), STEPS)
def test_the_true_step_is_proved_and_the_false_one_is_not(link, true, false, definitions):
    assert is_proved(link.replace("#", true), (), definitions)
    assert not is_proved(link.replace("#", false), (), definitions)


@pytest.mark.parametrize(
    ("link", "atom"),
    [
        (r"X_{(n)} = X_n", "X_{(n)}"),
        (r"\frac{df}{dx}(x) = \frac{df}{du}(u(x)) \frac{du}{dx}(x)", r"\frac{df}{dx}(x)"),
        (r"\int f g \, d\mu = 1", r"\int f g \, d\mu"),
        (r"\|x + \Delta x\| = 1", r"\Delta x"),
    ],
)
def test_what_has_no_sure_meaning_is_an_atom(link, atom):
    assert atom in atoms(link)
