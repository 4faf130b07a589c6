"""The topics without data: what they arrive at, how it was judged, and the round trip."""

from functools import cache
from pathlib import Path
from unicodedata import normalize

import pytest

import symridge as sr
from symridge.notation.unicode import to_unicode
from symridge.ridge.derive import topic_names
from symridge.terms.claims import Claim

DETAILS = "brief", "normal", "full"
ARRIVES_AT = {
    "taylor": ["g = 0", "H ⪰ 0", "θ̂_ridge = (H + λI)⁻¹Hθ̂"],
    "spectral": ["= Q(Σ + λI)⁻¹ΣQᵀθ̂", "(σⱼ/(σⱼ + λ))qⱼqⱼᵀθ̂", "σⱼ/(σⱼ + λ) = 0", ") = 1"],
    "intercept": ["ZᵀZ + λP ≻ 0", "b̂ = ȳ − x̄ᵀθ̂", "θ̂ = (Xᵀ_c X_c + λI)⁻¹Xᵀ_c y_c"],
    "path": ["= −A⁻¹θ̂_λ", "= −2θ̂ᵀ_λ A⁻¹θ̂_λ", "= 2λθ̂ᵀ_λ A⁻¹θ̂_λ", "θ̂_λ = X⁺y"],
    "bias-variance": ["= −λA⁻¹β", "= σ²A⁻¹SA⁻¹", "= λ²βᵀA⁻²β + σ² tr(A⁻²S)", "tr(S⁻²) < 0"],
    "svd": ["= V(D² + λI)⁻¹DUᵀy", "(dⱼ²/(dⱼ² + λ))uⱼuⱼᵀy", "tr(H) = ∑ⱼ₌₁ᵖ (dⱼ²/(dⱼ² + λ))"],
    "dual": ["(XᵀX + λIₚ)⁻¹Xᵀ = Xᵀ(XXᵀ + λIₙ)⁻¹", "αᵢzᵀxᵢ"],
    "bayes": ["λ = σ²/τ²", "θ̂ = (XᵀX + λI)⁻¹Xᵀy", "= −½(θ − θ̂)ᵀΣ⁻¹(θ − θ̂)"],
    "augmented": ["= ‖y − Xθ‖² + λ‖θ‖²", "θ̂ = (XᵀX + λI)⁻¹Xᵀy"],
    "weight-decay": ["= (1 − ηλ)θ + ηXᵀ(y − Xθ)", "θ̂ = (XᵀX + λI)⁻¹Xᵀy", "= M(θ − θ̂)"],
    "noise": ["= ‖y − Xθ‖² + nλ‖θ‖²", "= (XᵀX + nλI)⁻¹Xᵀy"],
    "leave-one-out": ["= (yᵢ − ŷᵢ)/(1 − Hᵢᵢ)"],
    "orthonormal": ["= (1/(1 + λ))θ̂_LS", "= [½w; ½w]"],
}


@cache
def derived(name, detail="normal"):
    return sr.derive(name, detail=detail)


def rows(step):
    return [
        to_unicode(Claim(line.left, line.relation, line.right))
        if line.left
        else f"{line.relation} {to_unicode(line.right)}"
        for line in step.display.lines
    ]


def faults(text):
    (file,) = sr.check(text).document().data()["files"]
    bad = ("wrong", "carried", "unchecked")
    return [(step["latex"], step["reason"]) for step in file["steps"] if step["verdict"] in bad]


@pytest.mark.parametrize("detail", DETAILS)
@pytest.mark.parametrize("name", ARRIVES_AT)
def test_a_topic_arrives_at_its_results(name, detail):
    steps = derived(name, detail).steps
    text = normalize("NFC", "\n".join(row for step in steps for row in rows(step)))
    assert [result for result in ARRIVES_AT[name] if result not in text] == []
    assert sum(step.verdict == "proved" for step in steps) >= 3
    assert all(step.reason[0].isupper() and step.reason.endswith(".") for step in steps)


@pytest.mark.parametrize("name", ARRIVES_AT)
def test_more_detail_shows_more_lines(name):
    brief, normal, full = (sum(len(rows(s)) for s in derived(name, d).steps) for d in DETAILS)
    assert brief < normal <= full


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("noise", "minimising the expected error on noisy inputs"),
        ("spectral", "The quadratic model is flat"),
        ("path", "the length falls strictly"),
        ("leave-one-out", "matrix determinant lemma"),
    ],
)
def test_a_reason_says_exactly_what_holds(name, said):
    assert said in " ".join(str(derived(name)).split())


def test_nine_in_ten_equalities_are_proved():
    verdicts = [
        step.verdict
        for name in topic_names()
        for step in derived(name).steps
        for line in step.display.lines
        if line.relation == "=" and step.verdict != "given"
    ]
    assert verdicts.count("proved") >= 0.9 * len(verdicts)


def test_the_docs_list_every_topic():
    docs = (Path(__file__).parents[2] / "docs" / "topics.md").read_text(encoding="utf-8")
    assert [name for name in topic_names() if f"| `{name}` |" not in docs] == []


@pytest.mark.parametrize("detail", DETAILS)
@pytest.mark.parametrize("name", topic_names())
def test_the_checker_passes_what_derive_writes(name, detail):
    assert faults(derived(name, detail).latex()) == []


@pytest.mark.parametrize(
    ("name", "right", "slip"),
    [
        ("noise", r"+ n \lambda \lVert", r"+ \lambda \lVert"),
        ("dual", r"\sum_{i=1}^n \alpha_i", r"\sum_{i=1}^n \alpha_i^2"),
        ("bias-variance", r"&= \sigma^2 S^{-1} \\", r"&= \sigma^2 S^{-2} \\"),
    ],
)
def test_the_checker_still_finds_a_slip_in_a_topic(name, right, slip):
    text = derived(name).latex().replace("\n\\end{align*}", " \\\\\n\\end{align*}")
    assert right in text
    assert faults(text.replace(right, slip))


def test_every_topic_fits_the_page(compile_latex):
    assert compile_latex(sr.combine(*(derived(n, "full") for n in ARRIVES_AT)).latex()).exists()


def test_a_topic_with_its_own_assumptions_takes_no_others():
    with pytest.raises(sr.SymridgeError, match="no --given"):
        sr.derive("svd", given=["X has full column rank"])
