package org.sparsetune.layout.internal.source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.sparsetune.layout.LoopException;
import org.sparsetune.layout.internal.grammar.CParser.AssignmentContext;
import org.sparsetune.layout.internal.grammar.CParser.BinaryContext;
import org.sparsetune.layout.internal.grammar.CParser.CallContext;
import org.sparsetune.layout.internal.grammar.CParser.CastContext;
import org.sparsetune.layout.internal.grammar.CParser.CharacterContext;
import org.sparsetune.layout.internal.grammar.CParser.ChoiceContext;
import org.sparsetune.layout.internal.grammar.CParser.CompoundContext;
import org.sparsetune.layout.internal.grammar.CParser.DeclarationContext;
import org.sparsetune.layout.internal.grammar.CParser.EnumeratorContext;
import org.sparsetune.layout.internal.grammar.CParser.ExpressionContext;
import org.sparsetune.layout.internal.grammar.CParser.GroupContext;
import org.sparsetune.layout.internal.grammar.CParser.ItemContext;
import org.sparsetune.layout.internal.grammar.CParser.MemberContext;
import org.sparsetune.layout.internal.grammar.CParser.NameContext;
import org.sparsetune.layout.internal.grammar.CParser.NumberContext;
import org.sparsetune.layout.internal.grammar.CParser.ParametersContext;
import org.sparsetune.layout.internal.grammar.CParser.PostfixContext;
import org.sparsetune.layout.internal.grammar.CParser.PrefixContext;
import org.sparsetune.layout.internal.grammar.CParser.ReturnStatementContext;
import org.sparsetune.layout.internal.grammar.CParser.SizeOfTypeContext;
import org.sparsetune.layout.internal.grammar.CParser.StringContext;
import org.sparsetune.layout.internal.grammar.CParser.SubscriptContext;
import org.sparsetune.layout.internal.nest.Access;
import org.sparsetune.layout.internal.nest.Affine;
import org.sparsetune.layout.internal.nest.CType;
import org.sparsetune.layout.internal.nest.Expr;
import org.sparsetune.layout.internal.nest.Variable;

/** Translates expressions that have no side effects. */
final class Expressions {
  private static final String SUBSCRIPT = "a subscript of ";

  /** Constants and inlined functions can multiply an expression's size. */
  private static final int MOST_OPERANDS = 5000;

  private static final int DEEPEST = 600;

  private final Translation translation;
  private final Arithmetic arithmetic;

  /** Loop variables, scalars with affine values, and the parameters of inlined functions. */
  private final Map<Object, Expr> values;

  private int operands;
  private int depth;

  /** The keys of {@code values} are what {@link Translation#meaning} returns. */
  Expressions(Translation translation, Map<Object, Expr> values) {
    this.translation = translation;
    this.values = new HashMap<>(values);
    arithmetic = translation.arithmetic;
  }

  Expr of(ExpressionContext expression) {
    if (++depth > DEEPEST || ++operands > MOST_OPERANDS) {
      throw SyntaxTree.error(
          expression,
          "the expression has more than " + MOST_OPERANDS + " operands, or " + DEEPEST + " levels");
    }
    try {
      return translate(SyntaxTree.withoutParentheses(expression));
    } catch (ArithmeticException e) {
      throw SyntaxTree.error(expression, "a number is too large");
    } finally {
      depth--;
    }
  }

  private Expr translate(ExpressionContext expression) {
    return switch (expression) {
      case NumberContext _ ->
          Arithmetic.number(expression.getText())
              .orElseThrow(() -> SyntaxTree.unsupported(expression, "this number"));
      case CharacterContext _ -> Arithmetic.character(expression.getText());
      case NameContext name -> known(name).orElseGet(() -> element(name));
      case SubscriptContext _ -> element(expression);
      case PrefixContext prefix -> prefix(prefix);
      case CastContext cast -> cast(cast);
      case BinaryContext binary ->
          binary(binary, binary.op.getText(), of(binary.expression(0)), of(binary.expression(1)));
      case ChoiceContext choice ->
          arithmetic.choice(
              of(choice.expression(0)), of(choice.expression(1)), of(choice.expression(2)));
      case CallContext call -> call(call);
      default -> throw refusal(expression);
    };
  }

  private static LoopException refusal(ExpressionContext expression) {
    return SyntaxTree.unsupported(
        expression,
        switch (expression) {
          case MemberContext _ -> "a member of a struct";
          case StringContext _ -> "a string";
          case GroupContext _ -> "the comma operator";
          case SizeOfTypeContext _ -> "sizeof";
          case PrefixContext prefix when prefix.op.getText().equals("sizeof") -> "sizeof";
          case PrefixContext prefix when prefix.op.getText().equals("&") -> "taking an address";
          case AssignmentContext _, PostfixContext _, PrefixContext _ ->
              "an assignment within an expression";
          case CompoundContext _ -> "a block within an expression";
          default -> "pointer arithmetic";
        });
  }

  private Expr cast(CastContext cast) {
    CType type = translation.types.ofCast(cast.typeName());
    return (cast.expression() instanceof NumberContext number
            ? Arithmetic.narrowed(number.getText(), type)
            : Optional.<Expr>empty())
        .orElseGet(() -> arithmetic.cast(of(cast.expression()), type));
  }

  private Optional<Expr> known(NameContext name) {
    Object meaning = translation.meaning(name);
    if (meaning instanceof Symbol symbol
        && symbol.declaration instanceof EnumeratorContext constant
        && Enumerations.listOf(constant)
            .getSourceInterval()
            .properlyContains(name.getSourceInterval())) {
      if (constant.getSourceInterval().properlyContains(name.getSourceInterval())) {
        throw SyntaxTree.unsupported(name, "an enum's constant within its own value");
      }
      // Within the list, the enum's type is not yet known.
      Expr value = translation.enumerations.valueOf(constant);
      if (value.type() != CType.INT) {
        return Optional.of(value);
      }
    }
    Optional<Expr> value =
        Optional.ofNullable(values.get(meaning))
            .or(
                () ->
                    meaning instanceof Symbol symbol
                        ? translation.constants.of(symbol)
                        : Optional.empty());
    value.ifPresent(this::count);
    return value;
  }

  private void count(Expr value) {
    if (++operands <= MOST_OPERANDS && value instanceof Expr.Apply apply) {
      apply.operands().forEach(this::count);
    }
  }

  private Expr prefix(PrefixContext prefix) {
    String operator = prefix.op.getText();
    if (operator.equals("*")) {
      return element(prefix);
    }
    if (!List.of("+", "-", "!", "~").contains(operator)) {
      throw refusal(prefix);
    }
    Expr operand = of(prefix.expression());
    checkOperands(prefix, operator, operand);
    return arithmetic.unary(operator, operand);
  }

  Expr binary(ExpressionContext place, String operator, Expr left, Expr right) {
    checkOperands(place, operator, left, right);
    if (operator.matches("[/%]")
        && left.type().isInteger()
        && Arithmetic.valueOf(right).orElse(1) == 0) {
      throw SyntaxTree.error(
          place, "this divides a whole number by zero: " + SyntaxTree.quote(place));
    }
    return arithmetic.binary(operator, left, right);
  }

  private static void checkOperands(ExpressionContext place, String operator, Expr... operands) {
    if (!Arithmetic.takes(operator, operands)) {
      throw SyntaxTree.error(place, operator + " takes whole numbers: " + SyntaxTree.quote(place));
    }
  }

  /** Translates a scalar, an element such as {@code A[i][j]}, or {@code *p}. */
  Expr.Read element(ExpressionContext expression) {
    List<Optional<ExpressionContext>> brackets = new ArrayList<>();
    ExpressionContext base = SyntaxTree.withoutParentheses(expression);
    while (!(base instanceof NameContext)) {
      if (base instanceof SubscriptContext subscript) {
        brackets.addFirst(Optional.of(subscript.expression(1)));
      } else if (base instanceof PrefixContext prefix && prefix.op.getText().equals("*")) {
        brackets.addFirst(Optional.empty());
      } else {
        throw refusal(base);
      }
      base = SyntaxTree.withoutParentheses(base.getRuleContext(ExpressionContext.class, 0));
    }
    if (!(translation.meaning((NameContext) base) instanceof Symbol symbol)) {
      throw SyntaxTree.error(base, base.getText() + " is not declared");
    }
    Variable variable = translation.variables.of(symbol);
    if (brackets.isEmpty() && !variable.extents().isEmpty()) {
      throw SyntaxTree.unsupported(
          expression, "using a pointer or a whole array as a value", Rewrites.POINTER);
    }
    if (brackets.size() != variable.extents().size()) {
      throw SyntaxTree.error(
          expression,
          "%s takes %s subscripts, but has %s here"
              .formatted(symbol.name, variable.extents().size(), brackets.size()));
    }
    List<Affine> subscripts =
        brackets.stream()
            .map(
                bracket ->
                    bracket.map(each -> affine(each, SUBSCRIPT + symbol.name)).orElse(Affine.of(0)))
            .toList();
    return new Expr.Read(
        new Access(variable.name(), subscripts, SyntaxTree.quote(expression)), variable.type());
  }

  private Expr call(CallContext call) {
    String name = SyntaxTree.withoutParentheses(call.expression()).getText();
    Optional<DeclarationContext> definition = translation.symbols.function(name);
    Optional<CType> result = MathLibrary.result(name, call.argument().size());
    if (definition.isPresent()) {
      return inline(call, definition.get());
    }
    if (result.isEmpty()) {
      return MathLibrary.constant(call.getText())
          .orElseThrow(() -> SyntaxTree.unsupported(call, "calling " + name));
    }
    return new Expr.Apply(MathLibrary.spelling(name), arguments(call), result.get());
  }

  private List<Expr> arguments(CallContext call) {
    return call.argument().stream()
        .map(
            argument ->
                of(Optional.ofNullable(argument.expression()).orElseThrow(() -> refusal(call))))
        .toList();
  }

  private Expr inline(CallContext call, DeclarationContext function) {
    List<ItemContext> body = function.block().item();
    ParametersContext list = function.declarator().parameters();
    List<Symbol> parameters =
        Stream.ofNullable(list)
            .flatMap(each -> each.parameter().stream())
            .flatMap(parameter -> Stream.ofNullable(parameter.declarator()))
            .flatMap(
                declarator ->
                    translation.symbols.find(declarator.ID().getText(), function.block()).stream())
            .toList();
    if (body.size() != 1
        || !(body.getFirst().statement() instanceof ReturnStatementContext result)
        || result.expressions() == null
        || result.expressions().expression().size() != 1
        || parameters.size() != call.argument().size()
        || parameters.stream().anyMatch(each -> !translation.types.of(each).extents().isEmpty())) {
      throw SyntaxTree.unsupported(
          call, "calling a function that does more than return one expression of scalars");
    }
    List<Expr> arguments = arguments(call);
    Map<Object, Expr> outer = new HashMap<>(values);
    for (int k = 0; k < arguments.size(); k++) {
      values.put(
          parameters.get(k),
          arithmetic.cast(arguments.get(k), translation.types.of(parameters.get(k)).type()));
    }
    Expr value = of(result.expressions().expression(0));
    values.clear();
    values.putAll(outer);
    return arithmetic.cast(value, translation.types.of(function.specifiers()).type());
  }

  /** {@code what} is the expression's role, for messages. */
  Affine affine(ExpressionContext expression, String what) {
    return affine(of(expression), expression, what);
  }

  Affine affine(Expr value, ExpressionContext place, String what) {
    if (value instanceof Expr.Index index) {
      return index.value();
    }
    String cause = "it is " + SyntaxTree.quote(place);
    for (Map.Entry<Symbol, Variable> entry : translation.variables.all().entrySet()) {
      Symbol symbol = entry.getKey();
      Variable variable = entry.getValue();
      if (value.reads().stream().anyMatch(read -> read.array().equals(variable.name()))) {
        boolean isSize =
            variable.extents().isEmpty()
                && variable.type().isInteger()
                && !symbol.isWrittenIn(translation.region);
        cause =
            "it reads "
                + symbol.name
                + (isSize
                    ? ", whose value is not known; give it with -D " + symbol.name + "=VALUE"
                    : "");
        break;
      }
    }
    boolean isRewritable = what.startsWith(SUBSCRIPT) && !cause.contains(" -D ");
    throw SyntaxTree.error(
        place,
        what + " is not affine: " + cause + (isRewritable ? Rewrites.ofSubscript(value) : ""));
  }
}
