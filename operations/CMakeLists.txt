add_library(fairshot_operations INTERFACE)
add_library(fairshot::operations ALIAS fairshot_operations)
fairshot_exportable(operations)
