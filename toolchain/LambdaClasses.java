import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Gives each lambda in a folder of compiled classes a class file of its own. A JVM would otherwise
 * generate that class, and the method handles that link it, during a program's first solve. A
 * lambda that boxes or widens a value is left to the JVM.
 */
final class LambdaClasses {
  private static final String FACTORY = "create";
  private static final String INSTANCE = "INSTANCE";

  private final Path folder;
  private final ClassFile files;

  /** The new classes of each nest, by its host's descriptor. They call its private methods. */
  private final Map<String, List<ClassDesc>> joining = new TreeMap<>();

  private LambdaClasses(Path folder, ClassLoader loader) {
    this.folder = folder;
    files =
        ClassFile.of(
            ClassFile.ConstantPoolSharingOption.NEW_POOL,
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.defaultResolver()
                    .orElse(ClassHierarchyResolver.ofResourceParsing(loader))
                    .cached()));
  }

  static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
        Stream<Path> paths = Files.walk(folder)) {
      LambdaClasses rewriter = new LambdaClasses(folder, loader);
      for (Path path : paths.filter(p -> p.toString().endsWith(".class")).sorted().toList()) {
        rewriter.rewrite(rewriter.files.parse(path));
      }
      rewriter.admitToNests();
    }
  }

  private void rewrite(ClassModel owner) throws IOException {
    ClassDesc name = owner.thisClass().asSymbol();
    List<Lambda> lambdas = new ArrayList<>();
    byte[] rewritten =
        files.transformClass(
            owner,
            ClassTransform.transformingMethodBodies(
                (code, element) -> {
                  if (element instanceof InvokeDynamicInstruction site && Lambda.isPlain(site)) {
                    Lambda lambda = new Lambda(name.nested("$Lambda" + lambdas.size()), site);
                    lambdas.add(lambda);
                    code.invokestatic(lambda.name(), FACTORY, site.typeSymbol());
                  } else {
                    code.with(element);
                  }
                }));
    ClassDesc host =
        owner.findAttribute(Attributes.nestHost()).map(a -> a.nestHost().asSymbol()).orElse(name);
    for (Lambda lambda : lambdas) {
      Files.write(
          pathOf(lambda.name()),
          files.build(
              lambda.name(),
              type -> lambda.define(type.withVersion(owner.majorVersion(), 0), host)));
      joining.computeIfAbsent(host.descriptorString(), _ -> new ArrayList<>()).add(lambda.name());
    }
    if (!lambdas.isEmpty()) {
      Files.write(pathOf(name), rewritten);
    }
  }

  private void admitToNests() throws IOException {
    for (Map.Entry<String, List<ClassDesc>> nest : joining.entrySet()) {
      Path path = pathOf(ClassDesc.ofDescriptor(nest.getKey()));
      ClassModel host = files.parse(path);
      List<ClassDesc> members = nest.getValue();
      host.findAttribute(Attributes.nestMembers())
          .ifPresent(old -> old.nestMembers().forEach(member -> members.add(member.asSymbol())));
      Files.write(
          path,
          files.transformClass(
              host,
              ClassTransform.dropping(element -> element instanceof NestMembersAttribute)
                  .andThen(
                      ClassTransform.endHandler(
                          type -> type.with(NestMembersAttribute.ofSymbols(members))))));
    }
  }

  private Path pathOf(ClassDesc type) {
    return folder.resolve(type.packageName().replace('.', '/'), type.displayName() + ".class");
  }

  /** The class that {@code LambdaMetafactory} would make for a call site. */
  private record Lambda(ClassDesc name, InvokeDynamicInstruction site) {
    static boolean isPlain(InvokeDynamicInstruction site) {
      if (!site.bootstrapMethod().methodName().equals("metafactory")) {
        return false;
      }
      Lambda lambda = new Lambda(CD_Object, site);
      MethodTypeDesc called = lambda.target().invocationType();
      MethodTypeDesc offered = lambda.exact().insertParameterTypes(0, lambda.captured());
      boolean isPlain = lambda.target().kind() != DirectMethodHandleDesc.Kind.SPECIAL;
      for (int i = 0; i < called.parameterCount(); i++) {
        isPlain &=
            TypeKind.from(called.parameterType(i)) == TypeKind.from(offered.parameterType(i));
      }
      TypeKind result = TypeKind.from(offered.returnType());
      return isPlain && (result == TypeKind.VOID || result == TypeKind.from(called.returnType()));
    }

    private ClassDesc[] captured() {
      return site.typeSymbol().parameterArray();
    }

    /** Returns the type of the interface's method. */
    private MethodTypeDesc erased() {
      return (MethodTypeDesc) site.bootstrapArgs().get(0);
    }

    private DirectMethodHandleDesc target() {
      return (DirectMethodHandleDesc) site.bootstrapArgs().get(1);
    }

    /** Returns that type with the site's type arguments. */
    private MethodTypeDesc exact() {
      return (MethodTypeDesc) site.bootstrapArgs().get(2);
    }

    private MethodTypeDesc constructor() {
      return site.typeSymbol().changeReturnType(CD_void);
    }

    void define(ClassBuilder type, ClassDesc host) {
      type.withFlags(ACC_FINAL | ACC_SYNTHETIC)
          .withInterfaceSymbols(site.typeSymbol().returnType())
          .with(NestHostAttribute.of(host))
          .withMethodBody(INIT_NAME, constructor(), ACC_PRIVATE, this::capture)
          .withMethodBody(site.name().stringValue(), erased(), ACC_PUBLIC, this::callTarget);
      for (int i = 0; i < captured().length; i++) {
        type.withField("captured" + i, captured()[i], ACC_PRIVATE | ACC_FINAL);
      }
      if (captured().length > 0) {
        type.withMethodBody(FACTORY, site.typeSymbol(), ACC_STATIC, code -> make(code).areturn());
        return;
      }
      type.withField(INSTANCE, name, ACC_PRIVATE | ACC_STATIC | ACC_FINAL)
          .withMethodBody(
              CLASS_INIT_NAME,
              MTD_void,
              ACC_STATIC,
              code -> make(code).putstatic(name, INSTANCE, name).return_())
          .withMethodBody(
              FACTORY,
              site.typeSymbol(),
              ACC_STATIC,
              code -> code.getstatic(name, INSTANCE, name).areturn());
    }

    private CodeBuilder make(CodeBuilder code) {
      code.new_(name).dup();
      for (int i = 0; i < captured().length; i++) {
        code.loadLocal(TypeKind.from(captured()[i]), code.parameterSlot(i));
      }
      return code.invokespecial(name, INIT_NAME, constructor());
    }

    private void capture(CodeBuilder code) {
      code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
      for (int i = 0; i < captured().length; i++) {
        code.aload(0).loadLocal(TypeKind.from(captured()[i]), code.parameterSlot(i));
        code.putfield(name, "captured" + i, captured()[i]);
      }
      code.return_();
    }

    private void callTarget(CodeBuilder code) {
      DirectMethodHandleDesc target = target();
      if (target.kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR) {
        code.new_(target.owner()).dup();
      }
      for (int i = 0; i < captured().length; i++) {
        code.aload(0).getfield(name, "captured" + i, captured()[i]);
      }
      for (int i = 0; i < erased().parameterCount(); i++) {
        code.loadLocal(TypeKind.from(erased().parameterType(i)), code.parameterSlot(i));
        cast(code, erased().parameterType(i), exact().parameterType(i));
      }
      code.invoke(
          switch (target.kind()) {
            case STATIC, INTERFACE_STATIC -> Opcode.INVOKESTATIC;
            case VIRTUAL -> Opcode.INVOKEVIRTUAL;
            case INTERFACE_VIRTUAL -> Opcode.INVOKEINTERFACE;
            case CONSTRUCTOR -> Opcode.INVOKESPECIAL;
            default -> throw new IllegalStateException(name + " would call " + target);
          },
          target.owner(),
          target.methodName(),
          MethodTypeDesc.ofDescriptor(target.lookupDescriptor()),
          target.isOwnerInterface());
      cast(code, target.invocationType().returnType(), erased().returnType());
      code.return_(TypeKind.from(erased().returnType()));
    }

    private static void cast(CodeBuilder code, ClassDesc from, ClassDesc to) {
      if (!to.isPrimitive() && !to.equals(from) && !to.equals(CD_Object)) {
        code.checkcast(to);
      }
    }
  }
}
