"""Names that other languages and libraries lead people to expect in Go's standard library."""

# Each line: a package or type, the names it lacks, and what does that job.
_TABLE = """
strings StartsWith BeginsWith: strings.HasPrefix
strings EndsWith: strings.HasSuffix
strings Includes Has: strings.Contains
strings IndexOf Find: strings.Index
strings Strip: strings.TrimSpace
strings LStrip TrimStart: strings.TrimLeft strings.TrimPrefix
strings RStrip TrimEnd: strings.TrimRight strings.TrimSuffix
strings RemovePrefix StripPrefix: strings.TrimPrefix strings.CutPrefix
strings RemoveSuffix StripSuffix: strings.TrimSuffix strings.CutSuffix
strings EqualsIgnoreCase EqualIgnoreCase: strings.EqualFold
strings Format Sprintf PadLeft PadRight PadStart PadEnd: fmt.Sprintf
strings Concat: strings.Join
strings Partition SplitOnce: strings.Cut
strings Reverse: slices.Reverse
strings Len Length: unicode/utf8.RuneCountInString
strings NewBuilder StringBuilder: strings.Builder
strings ToInt: strconv.Atoi
strings.Builder Append: strings.Builder.WriteString
strings.Builder ToString Build: strings.Builder.String
strings.Builder Clear: strings.Builder.Reset
bytes StartsWith: bytes.HasPrefix
bytes EndsWith: bytes.HasSuffix
bytes.Buffer Clear: bytes.Buffer.Reset
slices Filter Remove RemoveFunc RemoveIf: slices.DeleteFunc
slices Find FindFunc FindIndex: slices.IndexFunc
slices Any Some: slices.ContainsFunc
slices Includes Has: slices.Contains
slices IndexOf: slices.Index
slices Unique Uniq Dedup Distinct: slices.Compact
slices Flatten: slices.Concat
slices Copy: slices.Clone
slices SortBy: slices.SortFunc
slices Shuffle: math/rand/v2.Shuffle
maps Merge Update: maps.Copy
maps Filter: maps.DeleteFunc
maps Entries Items: maps.All
errors Wrap Wrapf Errorf Newf WithMessage WithMessagef WithStack: fmt.Errorf
errors Cause: errors.Unwrap errors.Is
errors Combine Append: errors.Join
strconv ToString IntToString: strconv.Itoa
strconv ToInt StringToInt: strconv.Atoi
strconv Atof: strconv.ParseFloat
encoding/json Parse Loads Decode Deserialize: encoding/json.Unmarshal encoding/json.NewDecoder
encoding/json Stringify Dumps Encode Serialize: encoding/json.Marshal encoding/json.NewEncoder
encoding/base64 Encode EncodeToString Decode DecodeString: encoding/base64.StdEncoding
os Exists FileExists PathExists IsDir IsFile: os.Stat
os ListDir: os.ReadDir
os Delete DeleteFile Unlink: os.Remove
os Move: os.Rename
os Copy CopyFile: io.Copy os.CopyFS
os Cwd Getcwd: os.Getwd
os MakeDirs: os.MkdirAll
os HomeDir: os.UserHomeDir
os TempFile: os.CreateTemp
path/filepath Exists: os.Stat
path/filepath Basename: path/filepath.Base
path/filepath Dirname Parent: path/filepath.Dir
path/filepath Extension: path/filepath.Ext
net/http Put Delete Patch GetWithContext PostWithContext: net/http.NewRequestWithContext
net/http NewClient: net/http.Client
net/http NewServer: net/http.Server net/http/httptest.NewServer
net/http NewRouter: net/http.NewServeMux
net/http.Client Put Delete Patch Send: net/http.Client.Do
net/http.Response JSON Text: net/http.Response.Body
net/http.Request Query: net/http.Request.URL net/http.Request.FormValue
net/http.Request Param PathParam: net/http.Request.PathValue
net/url Encode Escape: net/url.QueryEscape
net/url Decode Unescape: net/url.QueryUnescape
time Day Week: time.Hour
time Today: time.Now
time FromUnix: time.Unix
time.Time Subtract Diff: time.Time.Sub
time.Time AddDays: time.Time.AddDate
time.Time Timestamp: time.Time.Unix
sync NewMutex: sync.Mutex
sync NewWaitGroup: sync.WaitGroup
sync.Map Get: sync.Map.Load
sync.Map Set Put: sync.Map.Store
sync.Mutex Acquire: sync.Mutex.Lock
sync.Mutex Release: sync.Mutex.Unlock
sync.Mutex RLock RUnlock: sync.RWMutex
log Info Infof: log/slog.Info log.Printf
log Error Errorf: log/slog.Error log.Printf
log Warn Warnf Warning: log/slog.Warn log.Printf
log Debug Debugf: log/slog.Debug log.Printf
fmt Format: fmt.Sprintf
math Random: math/rand/v2.Float64
regexp New: regexp.Compile
regexp Escape: regexp.QuoteMeta
regexp.Regexp Test: regexp.Regexp.MatchString
"""


def _parse(table: str) -> dict[str, list[str]]:
    meanings: dict[str, list[str]] = {}
    for line in table.strip().splitlines():
        expected, _, real = line.partition(":")
        owner, *names = expected.lower().split()
        meanings |= {f"{owner}.{name}": real.split() for name in names}
    return meanings


# From a lower-case "import/path.name" to the real symbols.
FALSE_FRIENDS = _parse(_TABLE)
