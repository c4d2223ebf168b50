//! The names that stand for sets of glyphs: our own, common languages, and Unicode's scripts.

use icu_properties::{
    CodePointMapData, PropertyNamesLong, PropertyParser,
    props::{GeneralCategory, Script},
};

const KATAKANA: &str = "ｦｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜﾝ";
/// The voiced katakana, which have no half-width code points. The built-in font draws each in one cell.
const VOICED: &str = "ガギグゲゴザジズゼゾダヂヅデドバビブベボパピプペポ";
const HIRAGANA: &str = "あいうえおか…ぢつ…もやゆよ…ろわをん";
const KANJI: &str = "一二三四五六七八九十百千万天地人日月水火木金土山川風雨雲電光明心手目口生大小中上下左右東西南北春夏秋冬花草鳥魚竜馬夢真空道力気時間数字文言世界門";
const CHINESE: &str = "一二三四五六七八九十百千万天地人日月水火木金土山川风雨云电光明心手目口生大小中上下左右东西南北春夏秋冬花草鸟鱼龙马梦真空道力气时间数字文言世界门";
const HANGUL: &str = "가나다라마바사아자차카타파하거너더러머버서어저처고노도로모보소오조초구누두루무부수우주추그느드르기니디리미비시이지치한글빛꿈눈물불산강별달길";
const LETTERS: &str = "A…Za…z";
const ARABIC: &str = "ا…غف…ي";
const DEVANAGARI: &str = "अ…ऋएऐओ…नप…रलव…ह०…९";
/// The most letters that a script's set has. They are taken from the start of the script, where Unicode puts
/// the common ones.
const MAX_SCRIPT_LETTERS: usize = 256;

/// A set's name, and the strings that together hold its characters. In those, `a…z` stands for a range.
type SetDefinition = (&'static str, &'static [&'static str]);

/// The sets that the panel offers.
pub(super) const MAIN_SETS: [SetDefinition; 19] = [
    ("matrix", &[KATAKANA, VOICED, LETTERS, "0…9"]),
    ("film", &[KATAKANA, "0…9Z:=*+-<>|\""]),
    ("katakana", &[KATAKANA, VOICED]),
    ("latin", &[LETTERS, "0…9"]),
    ("binary", &["01"]),
    ("hex", &["0…9A…F"]),
    ("dna", &["ACGT"]),
    ("font", &[]),
    ("greek", &["Α…ΡΣ…Ωα…ω"]),
    ("cyrillic", &["А…я"]),
    ("hiragana", &[HIRAGANA]),
    ("hangul", &[HANGUL]),
    ("chinese", &[CHINESE]),
    ("thai", &["ก…ฮ๐…๙"]),
    ("hebrew", &["א…ת"]),
    ("arabic", &[ARABIC, "٠…٩"]),
    ("devanagari", &[DEVANAGARI]),
    ("runic", &["ᚠ…ᛪ"]),
    ("braille", &["⠁…⣿"]),
];

const MORE_SETS: &[SetDefinition] = &[
    ("emoji", &["😀…🙄🐀…🐾🍄…🍓"]),
    ("han", &[CHINESE]),
    ("mandarin", &[CHINESE]),
    ("cantonese", &[CHINESE]),
    ("kanji", &[KANJI]),
    ("japanese", &[KATAKANA, VOICED, HIRAGANA, KANJI]),
    ("korean", &[HANGUL]),
    ("russian", &["А…яЁё"]),
    ("ukrainian", &["А…ЩЬЮЯа…щьюяҐґЄєІіЇї"]),
    ("bulgarian", &["А…ЪЬЮЯа…ъьюя"]),
    ("serbian", &["А…ИК…Ша…ик…шЂђЈјЉљЊњЋћЏџ"]),
    ("hindi", &[DEVANAGARI]),
    ("marathi", &[DEVANAGARI, "ळ"]),
    ("nepali", &[DEVANAGARI]),
    ("sanskrit", &[DEVANAGARI]),
    ("persian", &["ا…غفقل…وپچژکگی۰…۹"]),
    ("farsi", &["ا…غفقل…وپچژکگی۰…۹"]),
    ("urdu", &["ا…غفقل…نوپچژکگیٹڈڑںھہے۰…۹"]),
    ("english", &[LETTERS]),
    ("dutch", &[LETTERS]),
    ("indonesian", &[LETTERS]),
    ("swahili", &[LETTERS]),
    ("german", &[LETTERS, "ÄÖÜäöüß"]),
    ("french", &[LETTERS, "àâæçéèêëîïôœùûüÿ"]),
    ("spanish", &[LETTERS, "Ññáéíóúü"]),
    ("italian", &[LETTERS, "àèéìòù"]),
    ("portuguese", &[LETTERS, "áâãàçéêíóôõú"]),
    ("swedish", &[LETTERS, "ÅÄÖåäö"]),
    ("finnish", &[LETTERS, "ÄÖäö"]),
    ("danish", &[LETTERS, "ÆØÅæøå"]),
    ("norwegian", &[LETTERS, "ÆØÅæøå"]),
    ("polish", &[LETTERS, "Łąćęłńóśźż"]),
    ("czech", &[LETTERS, "áčďéěíňóřšťúůýž"]),
    ("hungarian", &[LETTERS, "áéíóöőúüű"]),
    ("romanian", &[LETTERS, "ăâîșț"]),
    ("turkish", &[LETTERS, "ÇĞİÖŞÜçğıöşü"]),
    ("vietnamese", &[LETTERS, "Đăâđêôơưạảấầệếọốộụứ"]),
];

/// Languages whose letters are simply those of their script.
const SCRIPT_LANGUAGES: [(&str, Script); 4] = [
    ("punjabi", Script::Gurmukhi),
    ("amharic", Script::Ethiopic),
    ("burmese", Script::Myanmar),
    ("odia", Script::Oriya),
];

pub(super) struct NamedSet {
    /// The set's name in its standard spelling.
    pub name: String,
    pub characters: Vec<char>,
}

pub(super) fn set_named(word: &str) -> Option<NamedSet> {
    let word = word.trim().to_lowercase();
    if let Some((_, parts)) = MAIN_SETS.iter().chain(MORE_SETS).find(|(name, _)| *name == word) {
        return Some(NamedSet { name: word, characters: expand_ranges(&parts.concat()) });
    }
    let language = SCRIPT_LANGUAGES.iter().find(|(name, _)| *name == word).map(|&(_, script)| script);
    let characters = letters_of(language.or_else(|| script_named(&word))?);
    Some(NamedSet { name: word.replace([' ', '_'], "-"), characters })
}

pub(super) fn listed_names() -> impl Iterator<Item = &'static str> {
    MAIN_SETS.iter().chain(MORE_SETS).map(|(name, _)| *name)
}

/// The script whose full name is `word`. ICU alone is too lenient: it also takes short codes, such as "Java",
/// and ignores the spaces in `c o p t i c`.
fn script_named(word: &str) -> Option<Script> {
    let script = PropertyParser::<Script>::new().get_loose(word)?;
    let full_name = PropertyNamesLong::<Script>::new().get(script)?.to_lowercase();
    let typed_name = word.replace([' ', '-'], "_");
    let is_named = typed_name == full_name || typed_name == full_name.replace('_', "");
    let is_real = ![Script::Common, Script::Inherited, Script::Unknown].contains(&script);
    let has_letters = CodePointMapData::<Script>::new().iter_ranges_for_value(script).next().is_some();
    (is_named && is_real && has_letters).then_some(script)
}

fn letters_of(script: Script) -> Vec<char> {
    use GeneralCategory::*;
    let codes = CodePointMapData::<Script>::new().iter_ranges_for_value(script).flatten();
    let is_letter = |&character: &char| {
        let category = CodePointMapData::<GeneralCategory>::new().get(character);
        // SignWriting has only symbols.
        matches!(category, UppercaseLetter | LowercaseLetter | OtherLetter | DecimalNumber)
            || (script == Script::SignWriting && category == OtherSymbol)
    };
    codes.filter_map(char::from_u32).filter(is_letter).take(MAX_SCRIPT_LETTERS).collect()
}

/// Whether a character shows something in a cell of its own, unlike a space, a control or an accent.
pub fn stands_alone(character: char) -> bool {
    use GeneralCategory::*;
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    !character.is_whitespace()
        && !matches!(category, Control | Format | Unassigned | NonspacingMark | SpacingMark | EnclosingMark)
}

/// The characters of `text`, and all those in its ranges such as `a…z`, in no particular order.
fn expand_ranges(text: &str) -> Vec<char> {
    let characters: Vec<char> = text.chars().collect();
    let mut expanded: Vec<char> = Vec::new();
    for window in characters.windows(3) {
        if let &[first, '…', last] = window {
            expanded.extend(first..last);
        }
    }
    expanded.extend(text.chars().filter(|&character| character != '…'));
    expanded
}
