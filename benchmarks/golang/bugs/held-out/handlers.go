package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

func (a *app) handleSearch(w http.ResponseWriter, req *http.Request) {
	found, err := a.search(strings.Fields(req.FormValue("q")))
	if err != nil {
		http.Error(w, "search unavailable", 500)
		return
	}
	titles, ids := make([]string, len(found)), make([]int64, len(found))
	for i, e := range found {
		ids[i] = e.ID
		titles = append(titles, e.Title) // bug: sized-append
	}
	if err := json.NewEncoder(w).Encode(map[string]any{"ids": ids, "titles": titles}); err != nil {
		log.Printf("search: %v", err)
	}
}

func (a *app) handleEpisode(w http.ResponseWriter, req *http.Request) {
	e, err := a.episode(req.PathValue("id"))
	switch err {
	case nil:
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprintln(w, e.Title, e.Art.URL) // bug: nil-dereference
	case sql.ErrNoRows: // bug: wrapped-comparison
		http.Error(w, "no such episode", 404)
	default:
		http.Error(w, "catalog unavailable", 500)
	}
}

func (a *app) handleRate(w http.ResponseWriter, req *http.Request) {
	id, _ := strconv.ParseInt(req.FormValue("episode"), 10, 64) // bug: unchecked-error
	stars, err := strconv.Atoi(req.FormValue("stars"))
	if err != nil || stars < 1 || stars > 5 {
		http.Error(w, "stars must be 1 to 5", 400) // bug: missing-return
	}
	stmt := `INSERT INTO ratings VALUES ($1, $2, '` + req.FormValue("review") + `')` // bug: sql-injection
	if _, err := a.db.Exec(stmt, id, stars); err != nil {
		http.Error(w, "rating not saved", 500)
		return
	}
	a.db.Exec("UPDATE episodes SET ratings = ratings + 1 WHERE id = $1", id) // bug: unchecked-error
	w.WriteHeader(http.StatusCreated)
}

func (a *app) transcript(name string) ([]byte, error) {
	text, err := os.ReadFile(filepath.Join(a.media, "transcripts", filepath.Clean(name))) // bug: path-traversal
	if err != nil {
		return nil, fmt.Errorf("transcript: %w", err)
	}
	return text, nil
}

func (a *app) handleTranscript(w http.ResponseWriter, req *http.Request) {
	text, err := a.transcript(req.FormValue("name"))
	if err != nil {
		code := http.StatusNotFound
		if err != fs.ErrNotExist { // bug: wrapped-comparison
			code = http.StatusInternalServerError
		}
		http.Error(w, http.StatusText(code), code)
		return
	}
	w.Header().Set("Content-Type", "text/vtt")
	fmt.Fprintf(w, "%s", text)
}

func (a *app) handleDiscard(w http.ResponseWriter, req *http.Request) {
	draft := req.FormValue("draft")
	switch {
	case draft == "":
		http.Error(w, "draft is required", 400) // bug: missing-return
	case len(draft) > 100:
		http.Error(w, "draft name too long", 400)
		return
	}
	if err := os.RemoveAll(fmt.Sprintf("%s/drafts/%s", a.media, draft)); err != nil { // bug: path-traversal
		http.Error(w, "draft not removed", 500)
	}
}

func (a *app) handlePreview(w http.ResponseWriter, req *http.Request) {
	parts := []string{"ffmpeg -i trailer.mp3 -t 30 -ss", req.FormValue("from"), "-f mp3 -"}
	cmd := exec.CommandContext(req.Context(), "sh", "-c", strings.Join(parts, " ")) // bug: command-injection
	cmd.Dir, cmd.Stdout = a.media, w
	if err := cmd.Run(); err != nil {
		log.Printf("preview: %v", err)
	}
}
