"""What the search knows about English and about Go, beyond the documentation's own words."""

FILLER = frozenset(
    """a an and are as at be been by can do does for from given go golang how i in into is it its
    me my of on one or our s should so some something such than that the their them then there
    these this to use using want was way we what when which will with would you your""".split()  # noqa: SIM905
)

# Words that people ask with, and the words that Go's names and comments use for the same thing.
_RELATED = """
check test whether if tell: reports is
start begin beginning: prefix leading
end ending: suffix trailing
strip chop: trim cut
whitespace blank: space white
delete erase drop discard unlink: remove delete
remove: delete trim
make construct build: new create
create: new make
folder directory: dir directory
list listing enumerate: read entries all
array list: slice
dictionary dict hashmap: map
item entry: element
text: string
character char letter: rune
number: int integer float
integer: int
range: interval
decimal: float
boolean: bool
convert turn: parse format marshal
serialize serialise stringify dump: marshal encode
deserialize deserialise load: unmarshal decode read
encode: marshal escape
decode: unmarshal unescape parse
parse: unmarshal decode
save store: write
print display: format write
find search locate look: index find lookup search
position: index
include has inside present: contains
exist: stat exist
biggest largest greatest highest maximum: max maximal
smallest lowest least minimum: min minimal
absolute: abs
order arrange: sort
duplicate duplicates unique dedupe deduplicate: compact equal
copy duplicate: clone copy
combine concatenate merge glue: join concat
break divide separate tokenize split: split fields cut
batch batches pieces groups: chunk
filter: delete func
substitute swap: replace
uppercase capital capitals: upper
lowercase: lower
insensitive ignoring: fold
same identical equality: equal
compare: equal
deeply recursive recursively: deep walk all tree
traverse: walk
iterate loop: iterator seq range
pause delay wait: sleep wait
elapsed ago: since
periodically repeatedly every interval: ticker tick
date timestamp clock: time
timezone zone: location
current: now
deadline expire: timeout deadline
abort stop: cancel stop
quit terminate: exit kill
graceful gracefully: shutdown
run execute launch spawn: run exec command start
shell subprocess external program: command exec process
environment: env getenv
argument arguments option: args flag
working cwd: getwd
temporary: temp
extension: ext
filename: base name file
move: rename
permission permissions: chmod mode
symlink: symbolic link
information metadata size: stat info
whole entire everything every: all
occurrence: instance
value: element
open: dial open
wrap: wrap errorf
safe: atomic concurrent
download fetch: get
web: http
route routing router endpoint: mux handle pattern
parameter parameters: value query
connect: dial
resolve dns: lookup
address: addr
random: rand
secure securely: crypto cryptographically
hash digest checksum: sum hash
encrypt: seal cipher
decrypt: open cipher
hexadecimal: hex
compress: writer compress
decompress uncompress unzip: reader decompress
regex regular: regexp
wildcard: glob match pattern
lock: mutex lock
concurrent concurrently thread threads parallel: goroutine concurrent sync
once single lazy lazily: once
counter increment: add
reuse: pool
queue priority: heap
logging logger: log slog
error: err
cause underlying: unwrap
mock fake: test
cleanup teardown: cleanup
length: len count
power: pow
logarithm: log
nearest: round
cores processors: cpu
memory: mem
stacktrace backtrace: stack
transaction: tx
database: db sql
authentication credentials: auth
limit cap restrict: max limit
validate: valid
"""
# The clients of databases and web services name their calls with a few verbs of their own,
# and any module may shorten a long word.
_RELATED_IN_MODULES = """
add insert register open: create
create: add
list: describe
save store: put set
upload: put
read retrieve: get
change modify edit: update set
update: edit set
send: post publish
start: run serve
run call: execute exec
connect: open client
file: object blob
delete remove: del rm
increment: inc incr
decrement: dec decr
configuration configure settings: config conf
connection: conn
message: msg
command: cmd
context: ctx
request: req
response: resp
statement: stmt
function: func fn
initialize: init
generate: gen new
attribute: attr
directory folder: dir
information: info
specification: spec
certificate: cert
repository: repo
authenticate authorize: auth
acknowledge: ack
publish: pub
subscribe: sub
synchronize: sync
execute: exec
evaluate: eval
"""
RELATED = [tuple(line.split(":")) for line in _RELATED.strip().splitlines()]
RELATED_IN_MODULES = [tuple(line.split(":")) for line in _RELATED_IN_MODULES.strip().splitlines()]

# Across the whole standard library, a question is most often about these packages...
EVERYDAY = frozenset(
    """bufio context encoding/json errors fmt io maps math net/http net/url os os/exec
    path/filepath regexp slices strconv strings sync time""".split()  # noqa: SIM905
)
# ...and seldom about these, unless it uses their own terms.
SPECIALIST = (
    "database/sql/driver/",
    "debug/",
    "go/",
    "image/color/",
    "math/big/",
    "math/cmplx/",
    "net/rpc/",
    "net/textproto/",
    "reflect/",
    "regexp/syntax/",
    "syscall/",
    "text/template/parse/",
)
