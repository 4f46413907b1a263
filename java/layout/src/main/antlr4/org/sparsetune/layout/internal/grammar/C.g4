// C after preprocessing, with statements allowed at the top and "parallel for" as in .loop files.
// It accepts more than the layout tool supports, so that the rest can be refused by name.
grammar C;

tokens { TYPE_NAME }

item : SCOP | ENDSCOP | declaration | statement ;

declaration : specifiers (declarator block | (initDeclarator (',' initDeclarator)*)? ';') ;
specifiers : (QUALIFIER | TYPE_WORD | TYPE_NAME | aggregate | enumeration | attribute)+ ;
aggregate : ('struct' | 'union') attribute* ((ID | TYPE_NAME) braces? | braces) ;
enumeration : 'enum' ((ID | TYPE_NAME) enumerators? | enumerators) ;
enumerators : '{' enumerator (',' enumerator)* ','? '}' ;
enumerator : ID ('=' expression)? ;
attribute : ATTRIBUTE parentheses ;
parentheses : '(' (parentheses | ~('(' | ')'))* ')' ;
braces : '{' (braces | ~('{' | '}'))* '}' ;

initDeclarator : declarator ('=' initializer)? ;
declarator : pointer* (ID | '(' pointer+ ID ')') extent* parameters? attribute* ;
pointer : '*' QUALIFIER* ;
extent : '[' QUALIFIER* expression? ']' ;
parameters : '(' (parameter (',' parameter)*)? ')' ;
parameter : specifiers declarator | typeName | '...' ;
typeName : specifiers pointer* ('(' pointer+ ')')? extent* parameters? ;
initializer : expression | '{' (initializer (',' initializer)* ','?)? '}' | designator+ '=' initializer ;
designator : '.' ID | '[' expression ']' ;

block : '{' item* '}' ;

statement
  : block                                                                         # blockStatement
  | PRAGMA statement?                                                             # pragmaStatement
  | mark=ID? 'for' '(' (declaration | first=expressions? ';') test=expression? ';'
    step=expressions? ')' statement                                               # forStatement
  | 'while' '(' expression ')' statement                                          # whileStatement
  | 'do' statement 'while' '(' expression ')' ';'                                 # doStatement
  | 'if' '(' expression ')' statement ('else' statement)?                         # ifStatement
  | 'break' ';'                                                                   # breakStatement
  | 'continue' ';'                                                                # continueStatement
  | 'return' expressions? ';'                                                     # returnStatement
  | ('switch' parentheses statement | 'goto' ID ';' | ASM QUALIFIER* parentheses ';') # otherStatement
  | (ID | 'case' expression | 'default') ':'                                      # labelStatement
  | expressions ';'                                                               # expressionStatement
  | ';'                                                                           # emptyStatement
  ;

expressions : expression (',' expression)* ;

expression
  : ID                                                        # name
  | NUMBER                                                    # number
  | CHARACTER                                                 # character
  | STRING+                                                   # string
  | '(' expressions ')'                                       # group
  | ('(' block ')' | '(' typeName ')' braces)                 # compound
  | expression '[' expression ']'                             # subscript
  | expression '(' (argument (',' argument)*)? ')'            # call
  | expression op=('.' | '->') (ID | TYPE_NAME)               # member
  | expression op=('++' | '--')                               # postfix
  | 'sizeof' '(' typeName ')'                                 # sizeOfType
  | '(' typeName ')' expression                               # cast
  | op=('++' | '--' | '+' | '-' | '!' | '~' | '*' | '&' | 'sizeof') expression # prefix
  | expression op=('*' | '/' | '%') expression                # binary
  | expression op=('+' | '-') expression                      # binary
  | expression op=('<<' | '>>') expression                    # binary
  | expression op=('<' | '<=' | '>' | '>=') expression        # binary
  | expression op=('==' | '!=') expression                    # binary
  | expression op='&' expression                              # binary
  | expression op='^' expression                              # binary
  | expression op='|' expression                              # binary
  | expression op='&&' expression                             # binary
  | expression op='||' expression                             # binary
  | <assoc=right> expression '?' expression ':' expression    # choice
  | <assoc=right> expression op=('=' | UPDATE) expression     # assignment
  ;

argument : expression | typeName ;

UPDATE : ([-+*/%&|^] | '<<' | '>>') '=' ;
QUALIFIER
  : 'const' | 'static' | 'extern' | 'register' | 'auto' | 'volatile' | 'typedef' | '_Noreturn'
  | '_Thread_local' | '__thread' | '__'? ('restrict' | 'inline') '__'? | '__volatile__'
  ;
TYPE_WORD
  : 'void' | 'char' | 'short' | 'int' | 'long' | 'float' | 'double' | 'signed' | 'unsigned'
  | '_Bool' | '_Complex'
  ;
ATTRIBUTE : '__attribute__' | '_Alignas' ;
ASM : '__asm__' | '__asm' ;
EXTENSION : '__extension__' -> skip ;
SCOP : DIRECTIVE 'scop' ([ /] ~'\n'*)? ;
ENDSCOP : DIRECTIVE 'endscop' ([ /] ~'\n'*)? ;
PRAGMA : DIRECTIVE ('\\\n' | ~'\n')* ;
ID : [A-Za-z_] [A-Za-z_0-9]* ;
NUMBER : '.'? [0-9] ([eEpP] [+-] | [A-Za-z_0-9.])* ;
CHARACTER : '\'' ('\\' . | ~['\\\n])+ '\'' ;
STRING : '"' ('\\' . | ~["\\\n])* '"' ;
BLANK : ([ \n]+ | '//' ~'\n'*) -> skip ;
COMMENT : '/*' .*? '*/' -> skip ;
OPEN_COMMENT : '/*' ;
OTHER : . ;
fragment DIRECTIVE : '#' ' '* 'pragma' ' '+ ;
