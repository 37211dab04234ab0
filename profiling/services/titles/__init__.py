"""Page titles.

uploading   taking a CSV in, with its receipt
fetching    the job that fetches the site's pages
settings    turning that on and off, and its daily round
publishing  giving each of the site's pages its title
masking     keeping addresses out of all of these
"""
