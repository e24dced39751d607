package sluice;

/** A source of time. */
public interface Clock {}
