// The dialect. Chains of operators are loops, not recursion, so that their length costs no stack, and nearly every
// choice is settled by one or two tokens, which keeps a cold start short.
grammar Sql;

// Tokenizer turns a WORD into one of these keywords, and an OPEN that starts a query into OPEN_QUERY.
tokens {
    AFTER, ALERT, ALL, AND, AS, ASC, AT, BETWEEN, BOTH, BY, CALLED, CASE, CAST, CHANGES, CONTAINS, CREATE, CROSS,
    CURRENT, DATA, DAY, DESC, DESCRIPTION, DETERMINISTIC, DISTINCT, ELSE, END, EQUALS, ESCAPE, EVERY, EXCEPT, EXPEDITED,
    EXPIRE, EXTRACT, FALSE, FILTER, FIRST, FOLLOWING, FOR, FROM, FULL, FUNCTION, GAP, GROUP, HAVING, HOP, HOUR, IGNORE,
    IMMEDIATELY, IN, INNER, INPUT, INSERT, INTERSECT, INTERVAL, INTO, IS, JOIN, KEY, LAGS, LANGUAGE, LAST, LEADING,
    LEADS, LEFT, LIKE, LIMIT, MATERIALIZED, MESSAGE, MINUTE, MODIFIES, MONTH, NATURAL, NOT, NULL, NULLS, ON, OR, ORDER,
    OUTER, OVER, OVERLAPS, PARTITION, PATH, PLACING, POSITION, PRECEDES, PRECEDING, PRECISION, PRIMARY, PUMP, RANGE,
    READS, REFERENCE, REPLACE, RESOLVE, RESPECT, RETURN, RETURNS, RIGHT, ROW, ROWS, SECOND, SELECT, SESSION, SILENT,
    SIMILAR, SINK, SOURCE, SPECIFIC, SQL, STAGGER, STARTED, STOPPED, STREAM, STRICTLY, SUCCEEDS, TABLE, THEN, TIES, TIME,
    TO, TRAILING, TRIM, TRUE, UESCAPE, UNBOUNDED, UNION, UNKNOWN, USING, VALUES, VARYING, VIEW, WHEN, WHERE, WINDOW,
    WINDOWED, WITH, WITHIN, YEAR, ZONE,
    OPEN_QUERY
}

// Statements

statement : CREATE (OR REPLACE)? definition (SEMICOLON | EOF) ;
result    : query (SEMICOLON | EOF) ;

definition
    : STREAM name columns description?                                                          # createStream
    | PUMP name (STARTED | STOPPED)? description? AS INSERT EXPEDITED? INTO name names? query   # createPump
    | VIEW name names? description? AS query                                                    # createView
    | FUNCTION name OPEN (parameter (COMMA parameter)*)? CLOSE RETURNS type trait* RETURN expression # createFunction
    | SOURCE name columns? optionList?                                                          # createSource
    | REFERENCE TABLE name columns? optionList?                                                 # createReference
    | TABLE name OPEN column (COMMA column)* (COMMA PRIMARY KEY names)? CLOSE optionList?       # createTable
    | MATERIALIZED VIEW name names? optionList? AS query                                        # createMaterializedView
    | SINK name FROM name optionList?                                                           # createSink
    | ALERT name ON name partitionBy? WHEN (SILENT FOR silence=sum | condition=expression (FOR hold=sum)?)
        (MESSAGE message=expression)?
        (RESOLVE (WHEN resolveCondition=expression)? (MESSAGE resolveMessage=expression)?)?
        (EXPIRE AFTER expiry=sum)?                                                              # createAlert
    ;

description : DESCRIPTION string ;
columns     : OPEN column (COMMA column)* CLOSE ;
column      : name (type (NOT? NULL | PRIMARY KEY | PATH string)* | AS expression) ;
type        : INTERVAL qualifier | (WORD | TIME) (PRECISION | VARYING)? sizes? ;
sizes       : OPEN INTEGER (COMMA INTEGER)? CLOSE ;
parameter   : IN? name type ;
optionList  : WITH OPEN option (COMMA option)* CLOSE ;
option      : (name | STREAM | TABLE) EQUAL (string | MINUS? number | TRUE | FALSE) ;

trait
    : LANGUAGE SQL | SPECIFIC name | NOT? DETERMINISTIC | CONTAINS SQL | (READS | MODIFIES) SQL DATA
    | (RETURNS NULL | CALLED) ON NULL INPUT
    ;

// Queries

query        : (WITH namedQuery (COMMA namedQuery)*)? intersection (setOperator intersection)* orderBy? (LIMIT INTEGER (WITH TIES)?)? ;
namedQuery   : name names? AS subquery ;
setOperator  : (UNION | EXCEPT) quantifier? ;
intersection : simpleQuery (intersect simpleQuery)* ;
intersect    : INTERSECT quantifier? ;
simpleQuery  : select | subquery | VALUES expressions ;
subquery     : OPEN_QUERY query CLOSE ;
quantifier   : DISTINCT | ALL ;

select
    : SELECT STREAM? quantifier? item (COMMA item)* FROM joins (COMMA joins)* (WHERE where=expression)?
      (GROUP BY groupBy=expressions | WINDOWED BY windowedBy)? (HAVING having=expression)?
      (WINDOW namedWindow (COMMA namedWindow)*)?
    ;

item : (name DOT)* STAR | expression alias? ;
alias : AS name | bareAlias ;

windowedBy
    : STAGGER OPEN partitionBy? RANGE sum CLOSE
    | HOP OPEN partitionBy? RANGE sum EVERY sum CLOSE
    | SESSION OPEN partitionBy? GAP sum CLOSE
    ;

joins : source join* ;
join
    : NATURAL? (INNER | CROSS | (LEFT | RIGHT | FULL) OUTER?)? JOIN source (ON expression | USING names)?
    ;
source
    : (name | CHANGES OPEN name CLOSE | subquery | TABLE OPEN expression CLOSE) (OVER window)? (alias names?)?
    | OPEN joins CLOSE
    ;

namedWindow : name AS window ;
window      : name | OPEN bareAlias? partitionBy? orderBy? frame? CLOSE ;
partitionBy : PARTITION BY expressions ;
frame       : (RANGE | ROWS) (BETWEEN bound AND bound | bound) ;
bound       : CURRENT ROW | (UNBOUNDED | sum) (PRECEDING | FOLLOWING) ;
orderBy     : ORDER BY sortItem (COMMA sortItem)* ;
sortItem    : expression (ASC | DESC)? (NULLS (FIRST | LAST))? (WITHIN sum)? ;

// Expressions, from the loosest binding to the tightest

expressions   : expression (COMMA expression)* ;
expression    : conjunction (OR conjunction)* ;
conjunction   : negation (AND negation)* ;
negation      : NOT* concatenation test* ;
concatenation : sum (CONCATENATE sum)* ;
sum           : product ((PLUS | MINUS) product)* ;
product       : factor ((STAR | SLASH | PERCENT) factor)* ;
factor        : (PLUS | MINUS)* primary suffix* ;
suffix        : DOUBLE_COLON type | AT TIME ZONE primary ;

test
    : (EQUAL | COMPARISON) concatenation                                                        # comparison
    | IS NOT? value=(NULL | TRUE | FALSE | UNKNOWN)                                             # isValue
    | IS NOT? DISTINCT FROM concatenation                                                       # isDistinct
    | NOT? BETWEEN concatenation AND concatenation                                              # between
    | NOT? IN (subquery | OPEN expressions CLOSE)                                               # in
    | NOT? (LIKE | SIMILAR TO) concatenation (ESCAPE concatenation)?                            # like
    | manner=(STRICTLY | IMMEDIATELY)?
        relation=(CONTAINS | EQUALS | OVERLAPS | PRECEDES | SUCCEEDS | LEADS | LAGS) concatenation # period
    ;

primary
    : (number | string | BYTES | TRUE | FALSE | UNKNOWN | NULL)                                 # plainLiteral
    | (WORD | TIME) STRING                                                                      # datetimeLiteral
    | INTERVAL ((PLUS | MINUS)? STRING | INTEGER) qualifier                                     # intervalLiteral
    | OPEN expressions CLOSE qualifier?                                                         # brackets
    | CASE operand=expression? branch+ (ELSE otherwise=expression)? END                         # case
    | CAST OPEN expression AS type CLOSE                                                        # cast
    | EXTRACT OPEN name FROM expression CLOSE                                                   # extract
    | POSITION OPEN concatenation IN expression CLOSE                                           # position
    | TRIM OPEN side=(LEADING | TRAILING | BOTH)? FROM? expression ((FROM | COMMA) expression)? CLOSE # trim
    | functionName? subquery                                                                    # nestedQuery
    | functionName OPEN arguments? nullRule? CLOSE filter? over? (DOT name)?                    # call
    | name (DOT name)*                                                                          # reference
    ;

branch    : WHEN expressions THEN expression ;
arguments : STAR | quantifier? expression (separator expression)* (TO name)? ;
separator : COMMA | FROM | FOR | BY | PLACING | SIMILAR | ESCAPE ;
filter    : FILTER OPEN WHERE expression CLOSE ;
over      : (FROM (FIRST | LAST))? nullRule? OVER window | nullRule ;
nullRule  : (IGNORE | RESPECT) NULLS ;
number    : INTEGER | DECIMAL | FLOATING ;
string    : STRING+ | UNICODE_STRING (UESCAPE STRING)? ;

// Only the ranges that exist, so that the TO of FLOOR(t - INTERVAL '5' SECOND TO MINUTE) belongs to FLOOR.
qualifier
    : first=YEAR sizes? (TO last=MONTH)?
    | first=DAY sizes? (TO last=(HOUR | MINUTE | SECOND) sizes?)?
    | first=HOUR sizes? (TO last=(MINUTE | SECOND) sizes?)?
    | first=MINUTE sizes? (TO last=SECOND sizes?)?
    | first=(MONTH | SECOND) sizes?
    ;

// Names. A keyword that is in none of the three lists below is reserved.

names        : OPEN name (COMMA name)* CLOSE ;
name         : WORD | QUOTED_NAME | freeKeyword | specialFunction | clauseKeyword ;
bareAlias    : WORD | QUOTED_NAME | freeKeyword | specialFunction ;
functionName : WORD | QUOTED_NAME | freeKeyword | LEFT | RIGHT ;

specialFunction : CAST | EXTRACT | POSITION | TRIM | LEADING | TRAILING | BOTH ;

// These may follow an expression or a stream, so as an alias they need AS.
clauseKeyword
    : BY | CROSS | END | ESCAPE | FOR | FULL | GROUP | INNER | LEFT | LIMIT | NATURAL | ORDER | OUTER | PARTITION
    | RANGE | RIGHT | ROWS | SIMILAR | TO | WINDOW | WINDOWED
    ;

freeKeyword
    : AFTER | ALERT | ASC | AT | CALLED | CHANGES | CONTAINS | CURRENT | DATA | DAY | DESC | DESCRIPTION | DETERMINISTIC
    | EQUALS | EVERY | EXPEDITED | EXPIRE | FILTER | FIRST | FOLLOWING | FUNCTION | GAP | HOP | HOUR | IGNORE
    | IMMEDIATELY | INPUT | INTERVAL | KEY | LAGS | LANGUAGE | LAST | LEADS | MATERIALIZED | MESSAGE | MINUTE | MODIFIES
    | MONTH | NULLS | OVERLAPS | PATH | PLACING | PRECEDES | PRECEDING | PRECISION | PRIMARY | PUMP | READS | REFERENCE
    | REPLACE | RESOLVE | RESPECT | RETURN | RETURNS | ROW | SECOND | SESSION | SILENT | SINK | SOURCE | SPECIFIC | SQL
    | STAGGER | STARTED | STOPPED | STRICTLY | SUCCEEDS | TIES | TIME | UESCAPE | UNBOUNDED | VARYING | VIEW | WITHIN | YEAR
    | ZONE
    ;

// Tokens

STRING         : '\'' (~'\'' | '\'\'')* '\'' ;
UNICODE_STRING : [uU] '&' STRING ;
BYTES          : [xX] STRING ;
QUOTED_NAME    : '"' (~["\r\n] | '""')* '"' ;
WORD           : [\p{L}_] [\p{L}0-9_$]* ;
INTEGER        : [0-9]+ ;
DECIMAL        : [0-9]+ '.' [0-9]* | '.' [0-9]+ ;
FLOATING       : (INTEGER | DECIMAL) [eE] [+-]? [0-9]+ ;

OPEN         : '(' ;
CLOSE        : ')' ;
COMMA        : ',' ;
DOT          : '.' ;
SEMICOLON    : ';' ;
PLUS         : '+' ;
MINUS        : '-' ;
STAR         : '*' ;
SLASH        : '/' ;
PERCENT      : '%' ;
CONCATENATE  : '||' ;
DOUBLE_COLON : '::' ;
EQUAL        : '=' ;
COMPARISON   : '<>' | '!=' | '<' | '<=' | '>' | '>=' ;

LINE_COMMENT     : ('--' | '//') ~[\r\n]* -> skip ;
BLOCK_COMMENT    : COMMENT_START '*'+ '/' -> skip ;
BLANK            : [\p{White_Space}\uFEFF]+ -> skip ;
UNCLOSED_COMMENT : COMMENT_START '*'* EOF ;
STRAY            : . ;

fragment COMMENT_START : '/*' (~'*' | '*'+ ~[*/])* ;
