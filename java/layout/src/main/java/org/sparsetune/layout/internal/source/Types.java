package org.sparsetune.layout.internal.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.tree.ParseTree;
import org.sparsetune.layout.internal.grammar.CParser.AttributeContext;
import org.sparsetune.layout.internal.grammar.CParser.DeclaratorContext;
import org.sparsetune.layout.internal.grammar.CParser.EnumerationContext;
import org.sparsetune.layout.internal.grammar.CParser.EnumeratorContext;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionContext;
import org.sparsetune.layout.internal.grammar.CParser.SpecifiersContext;
import org.sparsetune.layout.internal.grammar.CParser.TypeNameContext;
import org.sparsetune.layout.internal.nest.CType;

/** Works out declared types, through typedefs. */
final class Types {
  /** Names from the system's headers, which are not parsed. */
  static final Map<String, CType> STANDARD = standard();

  /**
   * A scalar, or an array of some dimensions.
   *
   * @param extents outermost first; empty for a pointer or an open bracket
   */
  record Declared(CType type, List<Optional<ExpressionContext>> extents) {}

  private final Symbols symbols;
  private final Enumerations enumerations;

  Types(Symbols symbols, Enumerations enumerations) {
    this.symbols = symbols;
    this.enumerations = enumerations;
  }

  private static Map<String, CType> standard() {
    Map<String, CType> types = new HashMap<>();
    Map.of(
            CType.SIGNED_CHAR, "int8_t",
            CType.UNSIGNED_CHAR, "uint8_t",
            CType.SHORT, "int16_t",
            CType.UNSIGNED_SHORT, "uint16_t",
            CType.INT, "int32_t",
            CType.UNSIGNED, "uint32_t",
            CType.LONG, "int64_t ptrdiff_t ssize_t intptr_t time_t clock_t",
            CType.UNSIGNED_LONG, "uint64_t size_t uintptr_t")
        .forEach(
            (type, names) -> Stream.of(names.split(" ")).forEach(name -> types.put(name, type)));

    return Map.copyOf(types);
  }

  Declared of(Symbol symbol) {
    if (symbol.declaration instanceof EnumeratorContext constant) {
      return new Declared(enumerations.typeOf(constant), List.of());
    }
    DeclaratorContext declarator = symbol.declarator().orElseThrow();
    if (declarator.parameters() != null) {
      throw SyntaxTree.unsupported(declarator, "a function used as a value");
    }
    refuseResizing(declarator.attribute());
    Declared base = of(symbol.specifiers().orElseThrow());
    // In *a[3] the bracket comes first, and in (*a)[3] the pointer.
    int open = declarator.children.stream().map(ParseTree::getText).toList().indexOf("(");
    long inner = open < 0 ? 0 : declarator.pointer().size() - open;
    List<Optional<ExpressionContext>> extents = new ArrayList<>();
    LongStream.range(0, inner).forEach(_ -> extents.add(Optional.empty()));
    declarator.extent().forEach(extent -> extents.add(Optional.ofNullable(extent.expression())));
    LongStream.range(inner, declarator.pointer().size())
        .forEach(_ -> extents.add(Optional.empty()));
    extents.addAll(base.extents);
    return new Declared(base.type, extents);
  }

  CType ofCast(TypeNameContext name) {
    Declared declared = of(name.specifiers());
    if (name.getChildCount() > 1 || !declared.extents.isEmpty()) {
      throw SyntaxTree.unsupported(name, "a cast to a pointer");
    }
    return declared.type;
  }

  Declared of(SpecifiersContext specifiers) {
    if (!specifiers.aggregate().isEmpty()) {
      throw SyntaxTree.unsupported(specifiers, "a struct or a union");
    }
    refuseResizing(specifiers.attribute());
    List<String> words = specifiers.children.stream().map(ParseTree::getText).toList();
    if (words.contains("volatile")) {
      throw SyntaxTree.unsupported(specifiers, "a volatile variable");
    }
    if (specifiers.TYPE_WORD().isEmpty() && !specifiers.TYPE_NAME().isEmpty()) {
      return named(specifiers.TYPE_NAME(0).getText(), specifiers);
    }
    if (words.contains("void")
        || words.contains("_Complex")
        || words.containsAll(List.of("long", "double"))) {
      throw SyntaxTree.unsupported(specifiers, "this type");
    }
    return new Declared(
        specifiers.enumeration().isEmpty() ? builtIn(words) : of(specifiers.enumeration(0)),
        List.of());
  }

  private CType of(EnumerationContext mention) {
    EnumerationContext definition =
        mention.enumerators() != null
            ? mention
            : symbols
                .definitionOf(mention)
                .orElseThrow(
                    () -> SyntaxTree.unsupported(mention, "an enum that the file does not define"));
    refuseResizing(((SpecifiersContext) definition.getParent()).attribute());
    return enumerations.typeOf(definition.enumerators());
  }

  private static void refuseResizing(List<AttributeContext> attributes) {
    for (AttributeContext attribute : attributes) {
      if (attribute.getText().matches(".*[(,]_*(packed|mode|vector_size)_*[(,)].*")) {
        throw SyntaxTree.unsupported(attribute, "an attribute that changes a type's size");
      }
    }
  }

  private Declared named(String name, SpecifiersContext place) {
    Optional<Symbol> typedef = symbols.find(name, place).filter(symbol -> symbol.has("typedef"));
    if (typedef.isPresent()) {
      return of(typedef.get());
    }
    Optional<CType> type =
        name.equals("param") ? Optional.of(CType.LONG) : Optional.ofNullable(STANDARD.get(name));
    return new Declared(
        type.orElseThrow(() -> SyntaxTree.unsupported(place, "this type")), List.of());
  }

  /** With no word for a type, as in {@code const K = 3}, it is long. */
  private static CType builtIn(List<String> words) {
    boolean unsigned = words.contains("unsigned");
    if (words.contains("double") || words.contains("float")) {
      return words.contains("double") ? CType.DOUBLE : CType.FLOAT;
    } else if (words.contains("_Bool")) {
      return CType.BOOL;
    } else if (words.contains("char")) {
      return unsigned
          ? CType.UNSIGNED_CHAR
          : words.contains("signed") ? CType.SIGNED_CHAR : CType.CHAR;
    } else if (words.contains("short")) {
      return unsigned ? CType.UNSIGNED_SHORT : CType.SHORT;
    } else if (words.contains("long")) {
      return unsigned ? CType.UNSIGNED_LONG : CType.LONG;
    }
    return unsigned
        ? CType.UNSIGNED
        : words.contains("int") || words.contains("signed") ? CType.INT : CType.LONG;
  }
}
