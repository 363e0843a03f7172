"""The Machines page: models in the students' seats, built in or saved from a replay."""
