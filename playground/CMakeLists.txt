add_library(fairshot_playground INTERFACE)
add_library(fairshot::playground ALIAS fairshot_playground)
