"""The files of tournament programs: TRF, TOU, tsh and PGN."""
