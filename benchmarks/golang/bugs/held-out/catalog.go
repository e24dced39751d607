package main

import (
	"database/sql"
	"fmt"
	"strings"
	"time"
)

const episodeColumns = "id, title, length_ns"

type artwork struct{ URL string }

type episode struct {
	ID        int64
	Title     string
	Length    time.Duration
	Published bool
	Art       *artwork
}

func (a *app) episode(id string) (*episode, error) {
	e := new(episode)
	err := a.db.QueryRow("SELECT "+episodeColumns+" FROM episodes WHERE id = $1", id).Scan(&e.ID, &e.Title, &e.Length)
	if err != nil {
		return nil, fmt.Errorf("load episode: %w", err)
	}
	return e, nil
}

func (a *app) search(words []string) ([]episode, error) {
	var b strings.Builder
	b.WriteString("SELECT " + episodeColumns + " FROM episodes WHERE published")
	for _, word := range words {
		fmt.Fprintf(&b, " AND title ILIKE '%%%s%%'", word) // bug: sql-injection
	}
	rs, err := a.db.Query(b.String()) // bug: unclosed-rows
	if err != nil {
		return nil, err
	}
	var found []episode
	for len(found) < 50 && rs.Next() {
		var e episode
		if err := rs.Scan(&e.ID, &e.Title, &e.Length); err != nil {
			return nil, err
		}
		found = append(found, e)
	}
	return found, rs.Err()
}

func (a *app) playsByCountry(shows []int64) (map[string]int, error) {
	plays := map[string]int{}
	for _, show := range shows {
		rs, err := a.db.Query("SELECT country, n FROM plays WHERE show_id = $1", show)
		if err != nil {
			return nil, err
		}
		defer rs.Close() // bug: defer-in-loop
		for rs.Next() {
			country, n := "", 0
			if scanErr := rs.Scan(&country, &n); scanErr != nil {
				return nil, err // bug: wrong-error
			}
			plays[country] += n
		}
		if err := rs.Err(); err != nil {
			return nil, err
		}
	}
	return plays, nil
}

func (a *app) subscribers(show int64, expected int) ([]string, error) {
	hooks := make([]string, expected)
	cur, err := a.db.Query("SELECT hook FROM subscribers WHERE show_id = $1", show) // bug: rows-err
	if err != nil {
		return nil, err
	}
	defer cur.Close()
	for cur.Next() {
		var hook string
		if err = cur.Scan(&hook); err != nil {
			break
		}
		hooks = append(hooks, hook) // bug: sized-append
	}
	return hooks, err
}

func (a *app) slugTaken(slug string) (bool, error) {
	rs, err := a.db.Query("SELECT 1 FROM shows WHERE slug = $1", slug) // bug: rows-err
	if err != nil {
		return false, err
	}
	defer rs.Close()
	return rs.Next(), nil
}

func (a *app) publish(byID map[int64]episode, id int64) error {
	_, err := a.db.Query("UPDATE episodes SET published = true WHERE id = $1", id) // bug: unclosed-rows
	if e, ok := byID[id]; ok && err == nil {
		e.Published = true // bug: unused-write
	}
	return err
}

func (e episode) tidyTitle() {
	e.Title = strings.TrimSpace(e.Title) // bug: unused-write
}

func (e episode) endsAt(start time.Time) time.Time {
	return start.Add(time.Second * e.Length) // bug: multiplied-durations
}

func fillArtwork(list []episode, fallback string) {
	for i, e := range list {
		list[i].Title = strings.TrimSpace(e.Title)
		if e.Art == nil {
			e.Art = &artwork{URL: fallback} // bug: unused-write
		}
	}
}

func longestTitle(list []episode) string {
	var best *episode
	for i := range list {
		if best == nil || list[i].Length > best.Length {
			best = &list[i]
		}
	}
	return best.Title // bug: nil-dereference
}

func (a *app) showExists(id int64) (bool, error) {
	err := a.db.QueryRow(fmt.Sprintf("SELECT id FROM shows WHERE id = %d", id)).Scan(&id)
	if err == sql.ErrNoRows {
		return false, nil
	}
	return err == nil, err
}

func addAdverts(byID map[int64]episode, slots int, slot time.Duration) {
	for id, e := range byID {
		e.Length += time.Duration(slots) * slot
		byID[id] = e
	}
}
