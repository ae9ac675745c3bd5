//! LaTeX that is all ASCII and needs no package, so that pdfLaTeX sets it under any preamble.

use super::Alignment;

/// How a character starts that LaTeX has no name for.
pub(crate) const CODE_POINT: &str = "{[U+";

/// A command, the letters with that accent, and the same without it.
const ACCENTS: [(&str, &str, &str); 13] = [
    ("`", "àèìòùÀÈÌÒÙ", "aeiouAEIOU"),
    ("'", "áćéíĺńóŕśúýźÁĆÉÍĹŃÓŔŚÚÝŹ", "aceilnorsuyzACEILNORSUYZ"),
    ("^", "âĉêĝĥîĵôŝûŵŷÂĈÊĜĤÎĴÔŜÛŴŶ", "aceghijosuwyACEGHIJOSUWY"),
    ("\"", "äëïöüÿÄËÏÖÜŸ", "aeiouyAEIOUY"),
    ("~", "ãĩñõũÃĨÑÕŨ", "ainouAINOU"),
    ("=", "āēīōūĀĒĪŌŪ", "aeiouAEIOU"),
    (".", "ċėġżĊĖĠİŻ", "cegzCEGIZ"),
    ("u", "ăĕğĭŏŭĂĔĞĬŎŬ", "aegiouAEGIOU"),
    ("v", "čďěľňřšťžČĎĚĽŇŘŠŤŽ", "cdelnrstzCDELNRSTZ"),
    ("H", "őűŐŰ", "ouOU"),
    ("r", "åůÅŮ", "auAU"),
    ("c", "çģķļņşţșțÇĢĶĻŅŞŢȘȚ", "cgklnststCGKLNSTST"),
    ("k", "ąęįųĄĘĮŲ", "aeiuAEIU"),
];

/// Words of a character and what sets it: in text, in the encoding T1 only, and in a formula.
const TEXT: &str = r#"\\textbackslash{} ~\textasciitilde{} ^\textasciicircum{} "\texttt{"} `{`} &\& %\% $\$ #\# _\_ {\{ }\}
    ß\ss{} æ\ae{} Æ\AE{} œ\oe{} Œ\OE{} ø\o{} Ø\O{} ł\l{} Ł\L{} ı\i{} ¡{!`} ¿{?`} –{--} —{---} ‐{-} ‑{-} ‘{`} ’{'} “{``} ”{''}
    …\dots{} §\S{} ¶\P{} †\dag{} ‡\ddag{} £\pounds{} €\texteuro{} ©\copyright{} ®\textregistered{} ™\texttrademark{}"#;
const T1: &str = r"ð\dh Ð\DH þ\th Þ\TH đ\dj Đ\DJ «\guillemotleft »\guillemotright „\quotedblbase";
const MATH: &str = r"<< >> || ≥\geq ≤\leq ⩾\geq ⩽\leq ≠\neq ≈\approx ≡\equiv ∼\sim ≪\ll ≫\gg ×\times ÷\div ±\pm −- ·\cdot ⋅\cdot
    •\bullet ∞\infty √\surd ✓\surd ∑\Sigma ∏\Pi ∈\in ∉\notin ⊂\subset ⊆\subseteq ∪\cup ∩\cap ∅\emptyset ∀\forall ∃\exists
    ¬\neg ∧\wedge ∨\vee →\rightarrow ←\leftarrow ↔\leftrightarrow ↑\uparrow ↓\downarrow ⇒\Rightarrow ⇔\Leftrightarrow
    ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil °^\circ ′' ½\frac12 ¼\frac14 ¾\frac34 ⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁿ^n ⁻^-
    ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9 ₖ_k ₙ_n α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota
    κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega
    Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega";

/// `text` has no control characters.
pub(super) fn escape(text: &str) -> String {
    /// TeX reads no line past 200,000 bytes.
    const MAX_LINE: usize = 1000;
    let (mut escaped, mut before) = (String::new(), None);
    for (at, c) in text.chars().enumerate() {
        if at % MAX_LINE == MAX_LINE - 1 {
            escaped += "%\n{}";
        }
        match (before.replace(c), c) {
            // The `\\` of the line above would take these, and the others would join into a dash or a quote.
            (None, '[' | '*') | (Some('-'), '-') | (Some('\''), '\'') => escaped.extend(['{', c, '}']),
            _ if c.is_ascii_alphanumeric() => escaped.push(c),
            _ if c.is_whitespace() => escaped.push(' '),
            _ => escaped += &command(c),
        }
    }
    escaped
}

fn command(c: char) -> String {
    let find = |words: &'static str| words.split_whitespace().find_map(|word| word.strip_prefix(c));
    let in_t1 = |command: &str| format!(r"{{\fontencoding{{T1}}\selectfont{command}}}");
    let accented = |&(accent, letters, bare): &(&str, &str, &str)| {
        let command = format!(r"\{accent}{{{}}}", letters.chars().zip(bare.chars()).find(|pair| pair.0 == c)?.1);
        Some(if accent == "k" { in_t1(&command) } else { command })
    };
    let named = find(TEXT).map(str::to_owned).or_else(|| find(T1).map(in_t1));
    let named = named.or_else(|| find(MATH).map(|it| format!("${it}$"))).or_else(|| ACCENTS.iter().find_map(accented));
    let code_point = || format!(r"{CODE_POINT}{:04X}]\allowbreak}}", u32::from(c));
    named.unwrap_or_else(|| if c.is_ascii() { c.to_string() } else { code_point() })
}

/// With thin spaces, which no reader takes for a decimal mark.
pub(super) fn in_threes(digits: &str) -> String {
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(r"\,")
}

/// `\raggedright` would change the meaning of `\\`.
pub(super) const RAGGED: &str = r"\rightskip=0pt plus 1fil\relax ";

/// Whether it has a note too long for one line.
pub(super) fn is_wrapped(column: &Alignment) -> bool {
    column.is_words && column.width > 40
}

/// The header and the groups are whole lines. An empty title is left out.
pub(super) fn tabular(title: &str, columns: &[Alignment], header: &str, groups: &[String]) -> String {
    const RULE: &str = "\\hline\\noalign{\\smallskip}\n";
    let letter = |column: &Alignment| match column.is_words {
        true if is_wrapped(column) => "p{10em}",
        true => "l",
        false => "r",
    };
    let letters: String = columns.iter().map(letter).collect();
    let title = if title.is_empty() {
        String::new()
    } else {
        format!("\\multicolumn{{{}}}{{c}}{{ {title} }} \\\\\n\\noalign{{\\smallskip}}\n", columns.len())
    };
    let (gap, body) = ("\\noalign{\\smallskip}", groups.join("\\noalign{\\medskip}\n"));
    format!("\\begin{{tabular}}{{{letters}}}\n{title}{RULE}{header}{gap}{RULE}{body}{gap}\\hline\n\\end{{tabular}}\n")
}

#[test]
fn any_text_becomes_ascii_that_means_only_itself() {
    assert!(ACCENTS.iter().all(|(_, letters, bare)| letters.chars().count() == bare.len()));
    assert!(escape(&('\u{a0}'..'\u{2800}').collect::<String>()).is_ascii());
    assert_eq!(escape("[w] ≥ 12, Erdős--Ж"), r"{[}w] $\geq$ 12, Erd\H{o}s-{-}{[U+0416]\allowbreak}");
    assert_eq!(escape(r"\{^^M}~ł"), r"\textbackslash{}\{\textasciicircum{}\textasciicircum{}M\}\textasciitilde{}\l{}");
    assert!(escape(&"x".repeat(300_000)).lines().all(|line| line.len() < 2000));
}
