"""Each analyzer reports its bug, and keeps quiet about the correct code that looks like it."""

import re

from tests.godoc.calls import found, lines, places, review, review_files, warnings
from tests.support.gateway import open_gateway

# A comment of one word names the finding that its line must get.
MARK = re.compile(r" +// (\w+)$", re.MULTILINE)
ERRORS = """\
package p

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

func Unchecked(f *os.File, w io.Writer, data []byte, into any) {
	defer f.Close()
	json.Unmarshal(data, into) // errcheck
	f.Write(data)              // errcheck
	_ = f.Sync()
	fmt.Fprintln(w, "done")
	w.Write(data)
	os.Remove("scratch")
}

func Own(w io.Writer, f *os.File) {
	charge() // errcheck
	announce()
	announce()
	io.Copy(w, f)
	io.Copy(f, os.Stdin) // errcheck
}

func ToAFile(f *os.File) {
	defer bufio.NewWriter(f).Flush() // errcheck
}

func ToAPeer(w *bufio.Writer) { w.Flush() }

func charge() error   { return os.Chdir("a") }
func announce() error { return os.Chdir("b") }

func Habit() {
	os.Chdir("a") // errcheck
	os.Chdir("b")
	os.Chdir("c")
	os.Chdir("d")
	os.Chdir("e")
}

func Compared(err error) bool {
	if _, ok := err.(*fs.PathError); ok { // errorlint
		return err == fs.ErrExist // errorlint
	}
	return err == io.EOF || errors.Is(err, fs.ErrClosed)
}

func Straight(name string) bool {
	_, err := os.Open(name)
	if _, ok := err.(*fs.PathError); ok {
		return err == os.ErrNotExist // errorlint
	}
	switch err.(type) {
	case *os.LinkError:
		return true
	}
	return false
}

var errBare, errWrapped = errors.New("a"), errors.New("b")

func fail() error { return fmt.Errorf("c: %w", errWrapped) }

func Private() bool {
	if fail() == errBare {
		return true
	}
	return fail() == errWrapped // errorlint
}

var ErrGone, ErrLate = errors.New("c"), errors.New("d")

func late() error { return fmt.Errorf("e: %w", ErrLate) }
func gone() error { return fmt.Errorf("f: %w", relay()) }

func relay() error {
	if late() != nil {
		return late()
	}
	return ErrGone
}

func Public() []bool {
	return []bool{
		relay() == ErrGone,
		relay() == ErrLate, // errorlint
		gone() == ErrGone,  // errorlint
	}
}

func Swallowed() error {
	if err := os.Chdir("a"); err != nil {
		return nil // nilerr
	}
	if err := os.Chdir("b"); err != nil {
		// The folder is optional.
		return nil
	}
	if err := os.Chdir("d"); err != nil {
		return nil // So is this one.
	}
	if _, err := os.Stat("c"); err != nil {
		return nil
	}
	if err := os.Chdir("c"); err != nil {
		os.Chdir("..")
		return err
	}
	return nil
}

func Home() (name string, err error) {
	if name, err = os.UserHomeDir(); err == nil {
		return
	}
	if err = os.Chdir("a"); err == nil {
		return "", err // nilerr
	}
	if err = os.Chdir("b"); err == nil {
		return name, err
	}
	if here, err := os.Getwd(); err != nil || here == "/" {
		return "", nil
	}
	return os.Getwd()
}

const Skipped = 2

func Graded() (int, error) {
	if err := os.Chdir("a"); err != nil {
		return Skipped, nil
	}
	return 0, nil
}

func Mistaken() error {
	first := os.Chdir("a")
	if first != nil {
		return first
	}
	if second := os.Chdir("b"); second != nil {
		fmt.Println(second)
		return first // nilnesserr
	}
	return nil
}

func Deferring(name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	if syncErr := f.Sync(); syncErr != nil {
		return err // wrongerr
	}
	if err := f.Chdir(); err != nil {
		if again := f.Sync(); again != nil {
			return err
		}
	}
	return nil
}
"""
VALUES = """\
package p

import "time"

type Order struct{ Total int }

func Total(order *Order) int {
	if order == nil {
		return order.Total // nilness
	}
	return 0
}

func Reset(orders []Order) {
	for _, order := range orders {
		order.Total = 0 // unusedwrite
	}
}

func Wait(timeout time.Duration, tries int) time.Duration {
	count := time.Duration(tries)
	time.Sleep(count * timeout)
	return timeout * time.Second // durationcheck
}

func Grown(names []string) ([]string, []string) {
	zeros := make([]string, len(names))
	zeros = append(zeros, "last") // makezero
	filled := make([]string, len(names))
	copy(filled, names)
	filled = append(filled, "last")
	return zeros, filled
}
"""
LEAKS = """\
package p

import (
	"database/sql"
	"io"
	"net/http"
	"sync"
)

func Get(url string) ([]byte, error) {
	reply, err := http.Get(url) // bodyclose
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reply.Body)
}

func HandOn(url string, use func(*http.Response, error)) {
	use(http.Get(url))
}

func Upgraded(dial func() (io.Closer, *http.Response, error)) (io.Closer, error) {
	connection, _, err := dial()
	return connection, err
}

func Any(db *sql.DB) (bool, error) {
	rows, err := db.Query("SELECT 1") // sqlclosecheck
	if err != nil {
		return false, err
	}
	return rows.Next(), rows.Err()
}

func Count(db *sql.DB) (count int, err error) {
	rows, err := db.Query("SELECT 1") // sqlrowserr
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for rows.Next() {
		count++
	}
	return count, nil
}

func Each(locks []*sync.Mutex) {
	for _, lock := range locks {
		if lock.TryLock() {
			defer lock.Unlock()
			return
		}
		lock.Lock()
		defer lock.Unlock() // deferInLoop
	}
}

func All(locks []*sync.Mutex) (held []*sync.Mutex) {
	for _, lock := range locks {
		lock.Lock()
		defer lock.Unlock()
		held = append(held, lock)
	}
	return held
}

func Handle(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		http.Error(w, "no", http.StatusMethodNotAllowed) // returnAfterHttpError
	}
	if err := r.ParseForm(); err != nil {
		http.Error(w, "bad", http.StatusBadRequest)
	}
}
"""
SECURITY = """\
package p

import (
	"crypto/tls"
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"os/exec"
)

type Store struct {
	db    *sql.DB
	table string
}

func (s Store) Delete(name string) error {
	query := fmt.Sprintf("DELETE FROM users WHERE name = '%s'", name) // G201
	_, err := s.db.Exec(query)
	return err
}

func (s Store) Find(name string) *sql.Row {
	row := s.db.QueryRow("SELECT id FROM users WHERE name = '" + name + "'") // G202
	return row
}

func (s Store) Clear() error {
	query := fmt.Sprintf("DELETE FROM %s WHERE old", s.table)
	_, err := s.db.Exec(query)
	return err
}

func Commands(name string) []*exec.Cmd {
	safe := exec.Command("sh", "-c", `cat "$0"`, name)
	unsafe := exec.Command("sh", "-c", "cat "+name) // G204
	return []*exec.Cmd{safe, unsafe, exec.Command("sh", "-c", os.Getenv("PAGER"))}
}

func Read(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	return os.ReadFile("files/" + r.FormValue("name")) // G703
}

func Run(w http.ResponseWriter, r *http.Request) error {
	return exec.Command("sh", "-c", r.FormValue("script")).Run() // G204
}

func Settings() ([]byte, error) {
	return os.ReadFile(os.Getenv("SETTINGS"))
}

func Greet(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, "<p>%s</p>", r.FormValue("name")) // G705
}

func Echo(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain")
	fmt.Fprintf(w, "%s!", r.FormValue("name"))
}

func Pinned(check func(tls.ConnectionState) error) *tls.Config {
	return &tls.Config{InsecureSkipVerify: true, VerifyConnection: check}
}

func Trust(all bool) (*tls.Config, *tls.Config) {
	asked := &tls.Config{InsecureSkipVerify: all}
	return asked, &tls.Config{InsecureSkipVerify: true} // G402
}

func Serve() error {
	server := http.Server{Addr: ":80"} // G112
	if server.ListenAndServe() != nil {
		return http.ListenAndServe("localhost:8080", nil)
	}
	return http.ListenAndServe(":8080", nil) // G114
}
"""


async def test_each_bug_is_found_once_and_nothing_else():
    files = {"errors.go": ERRORS, "leaks.go": LEAKS, "security.go": SECURITY, "values.go": VALUES}
    unmarked = {name: MARK.sub("", text) for name, text in files.items()}
    async with open_gateway() as client:
        result = await review_files(client, unmarked)
    assert [
        (each["file"], each["line_number"], each["principle"]) for each in result["findings"]
    ] == [
        (name, number, mark[1])
        for name, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if (mark := MARK.search(line))
    ]
    assert found(result, severity="warning") == result["findings"]
    unmarshal, *_, habit = found(result, source="lint", principle="errcheck")
    assert "json.Unmarshal" in unmarshal["comment"] and "4 more times" in habit["comment"]
    assert "placeholder" in found(result, principle="G201")[0]["suggestion"]
    assert "lint" not in warnings(result)


async def test_a_modules_own_error_is_compared_safely_only_if_the_call_wraps_none():
    store = 'package {}\n\nimport "fmt"\n\nvar Err = fmt.Errorf("a")\n\n'
    store += "func Get() error {{ return get() }}\n\nfunc get() error {{ return {} }}\n\n"
    store += 'func Put() error {{ return fmt.Errorf("c: %w", Err) }}\n'
    use = (
        'package p\n\nimport s "example.com/app/{}"\n\nfunc init() {{ print(s.Get() == s.Err) }}\n'
    )
    files = {
        "bare/a.go": store.format("bare", "Err"),
        "wraps/a.go": store.format("wraps", 'fmt.Errorf("b: %w", Err)'),
        "bare.go": use.format("bare"),
        "wraps.go": use.format("wraps"),
    }
    async with open_gateway() as client:
        assert places(await review_files(client, files), source="lint") == ["wraps.go:5"]


async def test_a_test_may_take_shortcuts():
    code = 'package p\n\nimport "os"\n\nfunc init() { os.Chdir("a") }\n'
    async with open_gateway() as client:
        result = await review_files(client, {"a.go": code, "a_test.go": code})
    assert [each["file"] for each in result["findings"]] == ["a.go"]


async def test_nolint_and_lint_ignore_are_honoured():
    code = """\
package p

import "os"

func A(ok bool) {
	os.Chdir("a") //nolint:errcheck // It may be absent.
	os.Chdir("b") //nolint
	os.Chdir("c") //nolint:gosec
	//lint:ignore S1002 It reads better.
	print(ok == true)
	print(ok == false)
}

//nolint:govet,errcheck
func B() {
	os.Chdir("d")
}
"""
    async with open_gateway() as client:
        assert lines(await review(client, code)) == [8, 11]
        broken = await review(client, 'package p\n\nvar _ int = "a" //nolint\n')
    assert lines(broken, severity="error") == [3]


async def test_a_fragment_gets_no_gofmt_remark():
    async with open_gateway() as client:
        assert (await review(client, "if  len(os.Args)>1 {\n  println()\n}"))["findings"] == []
