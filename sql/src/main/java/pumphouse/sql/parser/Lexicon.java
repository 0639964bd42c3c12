package pumphouse.sql.parser;

import java.util.List;

/** The words of the grammar, for an editor to offer. */
public final class Lexicon {
    private Lexicon() {}

    /** In alphabetical order. */
    public static List<String> keywords() {
        return Tokenizer.KEYWORDS.keySet().stream().sorted().toList();
    }

    /** The usual ones, with no synonyms. */
    public static List<String> types() {
        return TypeNames.USUAL;
    }
}
