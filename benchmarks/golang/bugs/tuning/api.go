package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
)

type api struct {
	store   *store
	carrier *carrier
	dir     string
}

func reply(w http.ResponseWriter, v any) {
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(v); err != nil {
		log.Printf("reply: %v", err)
	}
}

func (a *api) health(w http.ResponseWriter, r *http.Request) {
	if !a.carrier.reachable() {
		http.Error(w, "carrier down", http.StatusServiceUnavailable)
	} else {
		reply(w, "ok")
	}
}

func (a *api) list(w http.ResponseWriter, r *http.Request) {
	ids, err := a.store.search(r.Context(), r.FormValue("city"), r.FormValue("sort"))
	if err != nil {
		http.Error(w, "search failed", http.StatusInternalServerError) // bug: missing-return
		log.Printf("search: %v", err)
	}
	reply(w, ids)
}

func (a *api) create(w http.ResponseWriter, r *http.Request) {
	var p *parcel
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<16)).Decode(&p); err != nil {
		http.Error(w, "bad JSON", http.StatusBadRequest)
		return
	}
	if p == nil && p.ID == "" { // bug: nil-dereference
		http.Error(w, "id required", http.StatusBadRequest)
		return
	}
	if ok, err := a.store.cityServed(r.Context(), p.City); err != nil {
		http.Error(w, "lookup failed", http.StatusInternalServerError)
		return
	} else if !ok {
		http.Error(w, "city not served", http.StatusUnprocessableEntity) // bug: missing-return
	}
	if err := a.store.addNew(r.Context(), []parcel{*p}); err != nil {
		http.Error(w, "save failed", http.StatusInternalServerError)
		return
	}
	_ = a.carrier.bookWithRetry(p.ID) // bug: unchecked-error
	reply(w, "booked")
}

func (a *api) show(w http.ResponseWriter, r *http.Request) {
	p, err := a.store.get(r.Context(), r.PathValue("id"))
	if err == sql.ErrNoRows { // bug: wrapped-comparison
		http.NotFound(w, r)
		return
	}
	if err != nil {
		log.Printf("show: %v", err)
	}
	reply(w, map[string]string{"status": p.Status}) // bug: nil-dereference
}

func (a *api) label(w http.ResponseWriter, r *http.Request) {
	http.ServeFile(w, r, filepath.Join(a.dir, r.URL.Query().Get("file"))) // bug: path-traversal
}

func (a *api) uploadCustoms(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
	if err != nil {
		http.Error(w, "unreadable form", http.StatusBadRequest) // bug: missing-return
	}
	if err := os.WriteFile(a.dir+"/customs/"+r.PathValue("name"), data, 0o600); err != nil { // bug: path-traversal
		http.Error(w, "save failed", http.StatusInternalServerError)
	}
}

func (a *api) printManifest(w http.ResponseWriter, r *http.Request) {
	line := fmt.Sprintf("lp -d %s manifest.pdf", r.FormValue("printer"))
	if err := exec.CommandContext(r.Context(), "sh", "-c", line).Run(); err != nil { // bug: command-injection
		http.Error(w, "print failed", http.StatusBadGateway)
	}
}

func (p parcel) barcode() ([]byte, error) {
	return exec.Command("bash", "-c", "zint --direct -d "+p.ID+" | pngquant -").Output() // bug: command-injection
}

func (a *api) receipt(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("file")
	if !filepath.IsLocal(name) {
		http.Error(w, "bad file name", http.StatusBadRequest)
		return
	}
	http.ServeFile(w, r, filepath.Join(a.dir, "receipts", name))
}

func (p parcel) printTag() error {
	return exec.Command("sh", "-c", `printf '%s\n' "$1" | lp`, "sh", p.ID).Run()
}
