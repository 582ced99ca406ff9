SECRET = "s3cr3t-t0ken"
