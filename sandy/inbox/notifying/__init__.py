"""Mail and webhook calls about a thread. Each is booked with the change that it tells of, and sent afterwards."""
