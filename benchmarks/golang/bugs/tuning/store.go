package main

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

type parcel struct {
	ID, Status, City string
	Grams            int
}

type store struct{ db *sql.DB }

func (s *store) get(ctx context.Context, id string) (*parcel, error) {
	p := parcel{ID: id}
	row := s.db.QueryRowContext(ctx, "SELECT status, city, grams FROM parcels WHERE id = ?", id)
	if err := row.Scan(&p.Status, &p.City, &p.Grams); err != nil {
		return nil, fmt.Errorf("parcel %s: %w", id, err)
	}
	return &p, nil
}

func (s *store) search(ctx context.Context, city, order string) ([]string, error) {
	query := "SELECT id FROM parcels WHERE city = ?"
	if order != "" {
		query += " ORDER BY " + order // bug: sql-injection
	}
	rows, err := s.db.QueryContext(ctx, query, city) // bug: rows-err
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var ids []string
	for rows.Next() {
		var id string
		if err := rows.Scan(&id); err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

func (s *store) cityServed(ctx context.Context, city string) (bool, error) {
	query := fmt.Sprintf("SELECT 1 FROM routes WHERE city = '%s'", city) // bug: sql-injection
	rows, err := s.db.QueryContext(ctx, query)                           // bug: unclosed-rows
	if err != nil {
		return false, err
	}
	found := rows.Next()
	return found, rows.Err()
}

func (s *store) weights(ctx context.Context, ids []string) ([]int, error) {
	list := "'" + strings.Join(ids, "','") + "'"
	rows, err := s.db.QueryContext(ctx, "SELECT grams FROM parcels WHERE id IN ("+list+")") // bug: sql-injection
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	out := make([]int, len(ids))
	for rows.Next() {
		var grams int
		rows.Scan(&grams)        // bug: unchecked-error
		out = append(out, grams) // bug: sized-append
	}
	return out, rows.Err()
}

func (s *store) firstThatFits(ctx context.Context, grams int) (string, error) {
	rows, err := s.db.QueryContext(ctx, "SELECT plate, spare FROM vans") // bug: unclosed-rows
	if err != nil {
		return "", err
	}
	for rows.Next() {
		plate, spare := "", 0
		if err := rows.Scan(&plate, &spare); err != nil || spare >= grams {
			return plate, err
		}
	}
	return "", rows.Err()
}

func (s *store) backlog(ctx context.Context) (total int, err error) {
	rows, err := s.db.QueryContext(ctx, "SELECT grams FROM parcels WHERE status = 'new'") // bug: rows-err
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for grams := 0; err == nil && rows.Next(); total += grams {
		err = rows.Scan(&grams)
	}
	return total, err
}

func (s *store) addNew(ctx context.Context, batch []parcel) error {
	for _, p := range batch {
		p.Status = "new" // bug: unused-write
	}
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for _, p := range batch {
		_, execErr := tx.ExecContext(ctx, "INSERT INTO parcels VALUES (?, ?, ?, ?)", p.ID, p.Status, p.City, p.Grams)
		if execErr != nil {
			return err // bug: wrong-error
		}
	}
	return tx.Commit()
}

func (s *store) cancel(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	args := make([]any, 1, len(ids)+1)
	args[0] = "cancelled"
	for _, id := range ids {
		args = append(args, id)
	}
	marks := "?" + strings.Repeat(", ?", len(ids)-1)
	_, err := s.db.ExecContext(ctx, fmt.Sprintf("UPDATE parcels SET status = ? WHERE id IN (%s)", marks), args...)
	return err
}
